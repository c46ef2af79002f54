package dev.lockstep.io;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.stream.ImageInputStream;

/**
 * PNG through ImageIO, taking samples from the raster so that no colour conversion touches them.
 */
final class Png implements Format {
  /** The header's colour type, which ImageIO hides when it gives shallow greys a palette. */
  private static final int COLOUR_TYPE_OFFSET = 25;

  private static final int PALETTE = 3;

  @Override
  public List<String> extensions() {
    return List.of(".png");
  }

  @Override
  public boolean recognises(String start, String name) {
    return start.startsWith("\u0089PNG\r\n\u001a\n");
  }

  @Override
  public Contents read(Path file, Request request) throws IOException {
    ImageReader reader = Decoding.builtIn(ImageIO.getImageReadersByFormatName("png"));
    NdArray picture = Decoding.with(reader, file, "PNG", in -> decode(file, reader, in, request));
    return Contents.of(file, "PNG", new Part.Real(picture));
  }

  private static NdArray decode(Path file, ImageReader reader, ImageInputStream in, Request request)
      throws IOException {
    in.seek(COLOUR_TYPE_OFFSET);
    boolean looksUp = in.read() == PALETTE && !request.asStored();
    in.seek(0);
    reader.setInput(in, true, true);
    ImageTypeSpecifier stored = reader.getRawImageType(0);
    Decoding.checkSize(
        file,
        reader.getWidth(0),
        reader.getHeight(0),
        looksUp ? 4 : stored.getNumBands(),
        stored.getNumBands() * stored.getBitsPerBand(0) / 8.0 / Decoding.MOST_DEFLATED);
    ImageReadParam asStored = reader.getDefaultReadParam();
    asStored.setDestinationType(stored);
    BufferedImage image = reader.read(0, asStored);
    return looksUp && image.getColorModel() instanceof IndexColorModel palette
        ? Rasters.colours(image.getRaster(), palette)
        : Rasters.taken(image.getRaster());
  }

  @Override
  public void write(Path file, Contents contents) throws IOException {
    NdArray array = contents.array();
    BufferedImage image =
        Rasters.image(
            Encoding.channels(file, array, 1, 2, 3, 4) == 1 && array.dtype() == DType.BOOL
                ? Encoding.fitted(file, array, DType.BOOL)
                : Encoding.fitted(file, array, DType.U8, DType.U16));
    Encoding.write(file, "png", writer -> writer.write(image));
  }
}
