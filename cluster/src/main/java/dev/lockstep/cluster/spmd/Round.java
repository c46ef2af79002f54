package dev.lockstep.cluster.spmd;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All processors send, and then all receive. */
public sealed interface Round extends Phase {
  List<Parcel> send(Processor processor);

  /** For every processor, with its parcels in the order of their senders. */
  void receive(Processor processor, List<Parcel> inbox);

  /** Messages that follow from the shapes. */
  final class Fixed implements Round {
    private final List<Message> messages;
    private final Load load;
    private final @Nullable BiConsumer<Processor, List<Parcel>> receiver;
    private @Nullable Map<Integer, List<Message>> bySender;

    /** The receivers keep what they get. */
    public Fixed(List<Message> messages) {
      this(messages, Load.NONE, null);
    }

    /** The receiver is not called for an empty inbox. */
    public Fixed(
        List<Message> messages, Load load, @Nullable BiConsumer<Processor, List<Parcel>> receiver) {
      this.messages = messages;
      this.load = load;
      this.receiver = receiver;
    }

    public List<Message> messages() {
      return messages;
    }

    private synchronized List<Message> from(int sender) {
      if (bySender == null) {
        bySender = messages.stream().collect(Collectors.groupingBy(Message::from));
      }
      return bySender.getOrDefault(sender, List.of());
    }

    @Override
    public List<Parcel> send(Processor processor) {
      // A box that goes to many is put together once.
      Map<List<Object>, Block> read = new HashMap<>();
      List<Parcel> parcels = new ArrayList<>();
      for (Message message : from(processor.number())) {
        Block block =
            read.computeIfAbsent(
                List.of(message.variable(), message.box()),
                _ -> processor.read(message.variable(), message.box()));
        parcels.add(Parcel.of(processor, message.to(), message.variable(), block));
      }
      return parcels;
    }

    @Override
    public void receive(Processor processor, List<Parcel> inbox) {
      if (receiver == null) {
        inbox.stream()
            .collect(
                Collectors.groupingBy(
                    Parcel::variable, Collectors.mapping(Parcel::block, Collectors.toList())))
            .forEach(processor::add);
      } else if (!inbox.isEmpty()) {
        receiver.accept(processor, inbox);
      }
    }

    @Override
    public Load expectedLoad() {
      return load;
    }
  }

  /**
   * Messages that follow from the data, each word of which a router handles on its own.
   *
   * @param words that a processor is expected to send, to others at random
   */
  record Routed(
      Function<Processor, List<Parcel>> sender,
      BiConsumer<Processor, List<Parcel>> receiver,
      double words,
      int wordBytes,
      Load expectedLoad)
      implements Round {
    @Override
    public List<Parcel> send(Processor processor) {
      return sender.apply(processor);
    }

    @Override
    public void receive(Processor processor, List<Parcel> inbox) {
      receiver.accept(processor, inbox);
    }
  }
}
