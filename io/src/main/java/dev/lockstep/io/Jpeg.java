package dev.lockstep.io;

import com.drew.imaging.jpeg.JpegMetadataReader;
import com.drew.imaging.jpeg.JpegProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.drew.metadata.exif.ExifReader;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import javax.imageio.IIOException;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;

/** JPEG through ImageIO, upright by its EXIF tag. A colour profile is not applied. */
final class Jpeg implements Format {
  private static final float QUALITY = 0.95f;

  /** A block of 64 pixels takes at least a bit, and may stand for 16 blocks of the picture. */
  private static final double LEAST_BYTES = 1 / 8192.0;

  /** The decoder only warns of these, and makes up grey pixels. */
  private static final Pattern LOST_DATA =
      Pattern.compile("(?i)truncated|premature|bad huffman|instead of RST");

  @Override
  public List<String> extensions() {
    return List.of(".jpg", ".jpeg");
  }

  @Override
  public boolean recognises(String start, String name) {
    return start.startsWith("\u00ff\u00d8\u00ff");
  }

  @Override
  public Contents read(Path file, Request request) throws IOException {
    ImageReader reader = Decoding.builtIn(ImageIO.getImageReadersByFormatName("jpeg"));
    NdArray picture = Decoding.with(reader, file, "JPEG", _ -> decode(file, reader));
    int orientation = request.asStored() ? 1 : orientation(file);
    return Contents.of(file, "JPEG", new Part.Real(Decoding.upright(picture, orientation).eval()));
  }

  private static NdArray decode(Path file, ImageReader reader) throws IOException {
    List<String> losses = new ArrayList<>();
    reader.addIIOReadWarningListener((source, warning) -> {
      if (LOST_DATA.matcher(warning).find()) {
        losses.add(warning);
        source.abort();
      }
    });
    reader.setInput(reader.getInput(), true, true);
    ImageTypeSpecifier type = unconverted(reader.getImageTypes(0));
    if (type.getNumBands() > 3) {
      throw new ArrayFileException(file, "is a CMYK picture; save it as RGB");
    }
    Decoding.checkSize(
        file, reader.getWidth(0), reader.getHeight(0), type.getNumBands(), LEAST_BYTES);
    ImageReadParam parameters = reader.getDefaultReadParam();
    parameters.setDestinationType(type);
    BufferedImage image = reader.read(0, parameters);
    if (!losses.isEmpty()) {
      throw new IIOException(losses.getFirst());
    }
    return Rasters.taken(image.getRaster());
  }

  /** The reader converts to sRGB, unless it is asked for the colour space of the file's profile. */
  private static ImageTypeSpecifier unconverted(Iterator<ImageTypeSpecifier> types) {
    ImageTypeSpecifier chosen = types.next();
    while (chosen.getNumBands() == 3 && types.hasNext()) {
      ImageTypeSpecifier other = types.next();
      if (other.getNumBands() == 3 && !other.getColorModel().getColorSpace().isCS_sRGB()) {
        return other;
      }
    }
    return chosen;
  }

  private static int orientation(Path file) throws IOException {
    try {
      ExifIFD0Directory tags =
          JpegMetadataReader.readMetadata(file.toFile(), List.of(new ExifReader()))
              .getFirstDirectoryOfType(ExifIFD0Directory.class);
      Integer orientation =
          tags == null ? null : tags.getInteger(ExifIFD0Directory.TAG_ORIENTATION);
      return orientation == null ? 1 : orientation;
    } catch (JpegProcessingException | IOException | RuntimeException e) {
      throw new ArrayFileException(
          file, "has damaged EXIF data, so that only ArrayFiles.readAsStored can read it", e);
    }
  }

  @Override
  public void write(Path file, Contents contents) throws IOException {
    Encoding.channels(file, contents.array(), 1, 3);
    BufferedImage image = Rasters.image(Encoding.fitted(file, contents.array(), DType.U8));
    Encoding.write(
        file,
        "jpeg",
        writer -> {
          ImageWriteParam parameters = writer.getDefaultWriteParam();
          parameters.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
          parameters.setCompressionQuality(QUALITY);
          writer.write(null, new IIOImage(image, null, null), parameters);
        });
  }
}
