// LiquidGlassC.h for C#. Add this file to a project, and put LiquidGlassC.dll beside the program.
// The header says what each call and field means.
using System;
using System.Runtime.InteropServices;

namespace LiquidGlass {
  public enum Preset { None, Regular, Clear, Lens, SoftEdge }
  public enum Appearance { Light, Dark }
  public enum Path { Auto, Direct, Pixel, Compute }
  public enum ShadowKind { Neutral, LayerColor, None }
  public enum TextTone { Unknown, Light, Dark }

  [StructLayout(LayoutKind.Sequential)]
  public struct Rect { public float X, Y, Width, Height; }

  [StructLayout(LayoutKind.Sequential)]
  public struct Color { public float R, G, B, A; }

  [StructLayout(LayoutKind.Sequential)]
  public struct Settings {
    public uint Size;
    public float Scale, LightAngle;
    public Path Path;
    public bool VSync, ReduceTransparency;
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct HostFrame {
    public uint Size;
    public float WhiteLevel;
    public ulong BackdropVersion;
    public IntPtr Backdrop, Target, TargetUav;
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct Panel {
    public uint Size;
    public Rect Rect;
    public float RadiusTopLeft, RadiusTopRight, RadiusBottomRight, RadiusBottomLeft;
    public float Blur, Saturation, Darkening, Opacity;
    public float RefractionAmount, RefractionHeight, Dispersion;
    public float Highlight, HighlightWidth, Merge;
    public float ShadowX, ShadowY, ShadowSoftness, ShadowOpacity;
    public float SpotlightX, SpotlightY, SpotlightRadius, SpotlightIntensity;
    public Color Tint, LegibleFor;
    public int Kernel;  // an LG_KERNEL_
    public bool FullKernel { get { return Kernel == 1 || Kernel == 2; } set { Kernel = value ? 1 : 0; } }
    public bool ContinuousCorners, Depth, Stacked, Opaque;
    public int Group, TextProbe;
    public bool HasClip;
    public Rect Clip;
    public bool CrispEdge;
    public float Magnification, Absence;
    public float BlurFromX, BlurFromY, BlurToX, BlurToY;
    public bool BlurInside;
    public int Appearance;  // an LG_APPEARANCE_
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct Layer {
    public uint Size;
    public Rect Rect;
    public float Blur, Saturation, Translucency, Opacity;
    public float RefractionAmount, RefractionHeight, Dispersion, Highlight;
    public Color TintFrom, TintTo;
    public float TintAngle;
    public ShadowKind ShadowKind;
    public float ShadowX, ShadowY, ShadowSoftness, ShadowOpacity;
    public bool HasClip;
    public Rect Clip;
    public int Kernel, Blend;  // an LG_KERNEL_ and an LG_BLEND_
    public bool HardEdges, ShadowMultiply;
    public float HighlightWidth, TranslucencyRampFrom, TranslucencyRampTo;
    public bool ShadowSubtract;
    public float BandWidth, BandTranslucency;
    public float GlintStrength, GlintInset, GlintWidth;
  }

  public static class Native {
    const string Dll = "LiquidGlassC";
    const CallingConvention C = CallingConvention.Cdecl;

    // For a struct's Size.
    public static uint SizeOf<T>() => (uint)Marshal.SizeOf(typeof(T));

    [DllImport(Dll, CallingConvention = C)] public static extern int lg_version();
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_settings_defaults(ref Settings settings);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_panel_defaults(ref Panel panel, Preset preset, Rect rect);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_panel_preset(ref Panel panel, Preset preset, Appearance appearance, Rect rect);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_layer_defaults(ref Layer layer, Rect rect);

    [DllImport(Dll, CallingConvention = C)] public static extern IntPtr lg_create();
    [DllImport(Dll, CallingConvention = C)] public static extern void lg_destroy(IntPtr glass);
    [DllImport(Dll, CallingConvention = C)] public static extern IntPtr lg_error(IntPtr glass);

    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_init_window(IntPtr glass, IntPtr hwnd, int width, int height);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_init_host(IntPtr glass, IntPtr device, IntPtr context);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_configure(IntPtr glass, ref Settings settings);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_prepare(IntPtr glass, int width, int height, int dxgiFormat);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_resize(IntPtr glass, int width, int height);
    [DllImport(Dll, CallingConvention = C)] public static extern IntPtr lg_device(IntPtr glass);
    [DllImport(Dll, CallingConvention = C)] public static extern IntPtr lg_context(IntPtr glass);

    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_clear_background(IntPtr glass, Color color);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_set_background_image(IntPtr glass, byte[] rgba, int width, int height, int pitch);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_load_background_image(IntPtr glass, [MarshalAs(UnmanagedType.LPUTF8Str)] string file);

    [DllImport(Dll, CallingConvention = C)] public static extern IntPtr lg_create_shape(IntPtr glass, byte[] rgba, int width, int height, int pitch);
    [DllImport(Dll, CallingConvention = C)] public static extern void lg_destroy_shape(IntPtr shape);

    // The first is for a window: pass IntPtr.Zero.
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_begin_frame(IntPtr glass, IntPtr none);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_begin_frame(IntPtr glass, ref HostFrame frame);
    [DllImport(Dll, CallingConvention = C)] public static extern void lg_draw_panel(IntPtr glass, ref Panel panel);
    [DllImport(Dll, CallingConvention = C)] public static extern void lg_draw_layer(IntPtr glass, IntPtr shape, ref Layer layer);
    [DllImport(Dll, CallingConvention = C)] public static extern IntPtr lg_flush(IntPtr glass);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_end_frame(IntPtr glass);

    [DllImport(Dll, CallingConvention = C)] public static extern TextTone lg_text_tone(IntPtr glass, int probe);
    [DllImport(Dll, CallingConvention = C)] public static extern bool lg_capture(IntPtr glass, [MarshalAs(UnmanagedType.LPUTF8Str)] string folder);
  }
}
