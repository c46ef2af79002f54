package dev.lockstep.io;

import com.twelvemonkeys.imageio.plugins.tiff.TIFFImageReaderSpi;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.IIOImage;
import javax.imageio.ImageReader;

/**
 * TIFF, whose pages make a stack if they are alike. TwelveMonkeys reads more kinds than the JDK,
 * and the JDK writes more.
 */
final class Tiff implements Format {
  private static final int MAX_PAGES = 1 << 16;

  /** Offsets have 32 bits, and deflate may add a little. */
  private static final long MAX_WRITTEN_BYTES = 4_000_000_000L;

  @Override
  public List<String> extensions() {
    return List.of(".tif", ".tiff");
  }

  @Override
  public boolean recognises(String start, String name) {
    return Stream.of("II*\0", "MM\0*", "II+\0", "MM\0+").anyMatch(start::startsWith);
  }

  @Override
  public Contents read(Path file, Request request) throws IOException {
    ImageReader reader = new TIFFImageReaderSpi().createReaderInstance(null);
    List<NdArray> pages = Decoding.with(reader, file, "TIFF", _ -> pages(file, reader, request));
    NdArray first = pages.getFirst();
    if (pages.size() == 1) {
      return Contents.of(file, "TIFF", new Part.Real(first));
    }
    String format = "TIFF of " + pages.size() + " pages";
    if (pages.stream()
        .allMatch(
            page -> page.dtype() == first.dtype() && Arrays.equals(page.shape(), first.shape()))) {
      return Contents.of(file, format, new Part.Real(Lockstep.stack(pages, 0).eval()));
    }
    List<String> names = IntStream.range(0, pages.size()).mapToObj(i -> "page" + i).toList();
    SequencedMap<String, Part> parts = new LinkedHashMap<>();
    for (int index : request.among(file, names)) {
      parts.put(names.get(index), new Part.Real(pages.get(index)));
    }
    return Contents.named(file, format, parts);
  }

  private static List<NdArray> pages(Path file, ImageReader reader, Request request)
      throws IOException {
    int count = reader.getNumImages(true);
    if (count < 1 || count > MAX_PAGES) {
      throw new ArrayFileException(
          file, "has %d pages; 1 to %d can be read".formatted(count, MAX_PAGES));
    }
    List<TiffPage> pages = new ArrayList<>();
    long samples = 0;
    for (int index = 0; index < count; index++) {
      TiffPage page = new TiffPage(file, reader, index);
      if (index == 0 || !page.isPreview()) {
        samples += page.checkedSamples();
        pages.add(page);
      }
    }
    if (samples > Rasters.MAX_SAMPLES) {
      throw new ArrayFileException(
          file, "has %d samples; the limit is %d".formatted(samples, Rasters.MAX_SAMPLES));
    }
    if (pages.getFirst().announcedPages() > count) {
      throw new ArrayFileException(
          file,
          "lists %d of its %d ImageJ pages: it is truncated, or an ImageJ stack past 4 GB"
              .formatted(count, pages.getFirst().announcedPages()));
    }
    List<NdArray> arrays = new ArrayList<>();
    for (TiffPage page : pages) {
      arrays.add(page.read(request.asStored()).eval());
    }
    return arrays;
  }

  @Override
  public void write(Path file, Contents contents) throws IOException {
    NdArray given = contents.array();
    boolean isStack = given.ndim() == 4 || (given.ndim() == 3 && given.shape(2) > 4);
    NdArray array =
        Encoding.fitted(
            file, given, DType.U8, DType.U16, DType.I16, DType.I32, DType.F32, DType.F64);
    NdArray stack = isStack ? array : array.expandDims(0);
    // The reader takes no alpha of 64 bits.
    Encoding.channels(
        file,
        stack.get(0),
        array.dtype() == DType.F64 ? new Integer[] {1, 3} : new Integer[] {1, 2, 3, 4});
    if (stack.shape(0) > MAX_PAGES || array.size() * array.dtype().bytes() > MAX_WRITTEN_BYTES) {
      throw new ArrayFileException(
          file, "can hold %d pages and %d bytes; use .npy".formatted(MAX_PAGES, MAX_WRITTEN_BYTES));
    }
    Encoding.write(
        file,
        "tiff",
        writer -> {
          writer.prepareWriteSequence(null);
          for (long page = 0; page < stack.shape(0); page++) {
            writer.writeToSequence(new IIOImage(Rasters.image(stack.get(page)), null, null), null);
          }
          writer.endWriteSequence();
        });
  }
}
