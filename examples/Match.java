// Finds a template in a picture, and draws the match beside a heat map of the scores. Without a
// template, it looks for a dimmed and noisy patch of the picture itself.
//
//     ./lockstep run examples/Match.java [IN [OUT.png [TEMPLATE]]]

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;
import dev.lockstep.io.*;

NdArray read(String file) throws IOException {
  return Pictures.brightness(ArrayFiles.read(Path.of(file)));
}

NdArray clouds() {
  return Images.gaussian(rng(1).random(DType.F32, 384, 512), 5);
}

/** An eighth of the picture each way, from a quarter down and half across. */
NdArray spoiledPatch(NdArray image) {
  long top = image.shape(0) / 4;
  long left = image.shape(1) / 2;
  long height = Math.ceilDiv(image.shape(0), 8);
  long width = Math.ceilDiv(image.shape(1), 8);
  NdArray patch = image.get(Slice.range(top, top + height), Slice.range(left, left + width));
  IO.println("cut a patch at row " + top + ", column " + left);
  return patch.plus(rng(2).standardNormal(patch.shape()).times(patch.std().div(3))).div(2);
}

/** The image in grey, with a green frame just inside a box. */
NdArray outlined(NdArray image, long[] corner, long[] size) {
  NdArray y = arange(image.shape(0)).minus(corner[0]).expandDims(1);
  NdArray x = arange(image.shape(1)).minus(corner[1]);
  NdArray box = y.ge(0).and(y.lt(size[0])).and(x.ge(0)).and(x.lt(size[1]));
  NdArray frame = box.and(box.window(5, 5).border(Border.ZERO).all().not());
  NdArray grey = round(image.minus(image.min()).div(image.max().minus(image.min())).times(255));
  return where(frame.expandDims(2), array(0, 255, 0), grey.expandDims(2)).astype(DType.U8);
}

void main(String[] args) throws IOException {
  NdArray image = args.length > 0 ? read(args[0]) : clouds();
  Path out = Path.of(args.length > 1 ? args[1] : "match.png");
  NdArray template = args.length > 2 ? read(args[2]) : spoiledPatch(image);

  // The coefficient ignores brightness and contrast, and is 1 for a perfect match.
  TemplateMatch match = Images.match(image, template);
  NdArray scores = match.scores(Similarity.COEFFICIENT).eval();
  long[] best = match.best(Similarity.COEFFICIENT).toLongArray();
  IO.println(
      String.format(
          Locale.ROOT,
          "best match at row %d, column %d, scoring %.3f",
          best[0],
          best[1],
          scores.getDouble(best)));

  // Padding puts each score where the template's centre was.
  long[] size = template.shape();
  long[] before = {size[0] / 2, size[1] / 2};
  long[] after = {(size[0] - 1) / 2, (size[1] - 1) / 2};
  NdArray heat = ColourMaps.heat(scores.pad(before, after, Border.constant(-1)), -1, 1);
  ArrayFiles.write(out, concatenate(List.of(outlined(image, best, size), heat), 1));
  IO.println("wrote " + out);
}
