package dev.lockstep.gpu.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.gpu.Gpu;
import java.util.List;
import org.junit.jupiter.api.Test;

class OptionsTest {
  private static final Gpu.DeviceInfo PROCESSOR =
      new Gpu.DeviceInfo(0, "pthread", "PoCL", false, 2, 1, 1, true);
  private static final Gpu.DeviceInfo CARD =
      new Gpu.DeviceInfo(1, "Radeon 7", "AMD", true, 60, 1, 1, true);
  private static final List<Gpu.DeviceInfo> BOTH = List.of(PROCESSOR, CARD);

  @Test
  void aGpuComesFirstUnlessAnotherDeviceIsNamed() {
    assertThat(Options.USUAL.chosenFrom(BOTH)).isEqualTo(CARD);
    assertThat(Options.parse("0").chosenFrom(BOTH)).isEqualTo(PROCESSOR);
    assertThat(Options.parse("POCL, memory=1.5 GB").chosenFrom(BOTH)).isEqualTo(PROCESSOR);
    assertThat(Options.parse("POCL, memory=1.5 GB").memory()).isEqualTo(3L << 29);
    assertThatThrownBy(() -> Options.parse("7").chosenFrom(BOTH))
        .hasMessageContaining("1: Radeon 7");
  }

  @Test
  void havingNoDeviceIsAnError() {
    assertThatThrownBy(() -> Options.USUAL.chosenFrom(List.of()))
        .hasMessageContaining("no OpenCL device");
  }
}
