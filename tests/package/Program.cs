// A user's C# program. It exits with 0 only if the GPU saw what it drew, and its structs arrived whole.
using System;
using System.IO;
using System.Runtime.InteropServices;
using LiquidGlass;
using static LiquidGlass.Native;

static class Program {
  [DllImport("user32", CharSet = CharSet.Unicode)]
  static extern IntPtr CreateWindowExW(int extra, string kind, string title, uint style, int x, int y,
                                       int width, int height, IntPtr parent, IntPtr menu, IntPtr module, IntPtr data);

  static IntPtr glass = lg_create();

  static void Expect(bool holds, string what) {
    if (holds) return;
    Console.WriteLine("FAILED: " + what + ". " + Marshal.PtrToStringAnsi(lg_error(glass)));
    Environment.Exit(1);
  }

  static void Main() {
    IntPtr none = IntPtr.Zero;
    Expect(!lg_init_window(glass, none, 200, 160), "a null window is refused");
    Expect(lg_init_window(glass, CreateWindowExW(0, "STATIC", "", 0x90000000, 0, 0, 200, 160, none, none, none, none), 200, 160), "init");
    var settings = new Settings { Size = SizeOf<Settings>() };
    Expect(lg_settings_defaults(ref settings) && settings.VSync && lg_configure(glass, ref settings), "settings");

    var panel = new Panel { Size = SizeOf<Panel>() };
    lg_panel_defaults(ref panel, Preset.Clear, new Rect { X = 20, Y = 20, Width = 120, Height = 44 });
    panel.TextProbe = 7;
    var layer = new Layer { Size = SizeOf<Layer>() };
    lg_layer_defaults(ref layer, new Rect { X = 20, Y = 100, Width = 30, Height = 30 });
    panel.HasClip = layer.HasClip = true;
    panel.Clip = new Rect { X = 1, Y = 2, Width = 130, Height = 140 };
    layer.Clip = new Rect { X = 3, Y = 4, Width = 150, Height = 155 };
    IntPtr shape = lg_create_shape(glass, new byte[] { 255, 0, 0, 255 }, 1, 1, 0);

    Expect(lg_capture(glass, "captured-é"), "capture");
    foreach (TextTone wanted in new[] { TextTone.Light, TextTone.Dark }) {
      float grey = wanted == TextTone.Light ? 0 : 1;
      lg_clear_background(glass, new Color { R = grey, G = grey, B = grey });
      for (int frame = 0; frame < 200 && lg_text_tone(glass, 7) != wanted; ++frame) {
        lg_begin_frame(glass, none);
        lg_draw_panel(glass, ref panel);
        lg_draw_layer(glass, shape, ref layer);
        Expect(lg_end_frame(glass), "a frame");
      }
      Expect(lg_text_tone(glass, 7) == wanted, "the text tone " + wanted);
    }
    string scene = File.ReadAllText("captured-é/scene.json");
    Expect(scene.Contains("[1, 2, 130, 140]") && scene.Contains("[3, 4, 150, 155]"), "the structs' last fields");
    lg_destroy_shape(shape);
    lg_destroy(glass);
    Console.WriteLine("C# drew through version " + lg_version() + " of the C interface");
  }
}
