// For a program that was written against WindowsLiquidGlass 0.0.3. Include this in place of that
// project's LiquidGlass.h, and build with our library in place of its LiquidGlass.cpp.
//
// It has that version's names, units and defaults. Two of the names are also those of other classes
// in our own LiquidGlass.h, so no one source file can include both.
#pragma once

#include <d3d11.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include "LiquidGlassC.h"

namespace LiquidGlass {
inline namespace version_0_0_3 {

struct GlassConfig {
  float blurSigma = 12;
  float saturation = 1.5f;
  float refractionHeight = 0.2f;    // a fraction of half the shorter side
  float refractionCorrect = 0.15f;  // how far the rim looks outward: a fraction of the shorter side
  float refractionNegative = 0;     // and how far inward
  float cornerRadius = 40;
  float dispersion = 1;
  bool depthEffect = true;
  float highlightMouseX = 0, highlightMouseY = 0;
  float spotRadius = 80;
  float highlightAlpha = 0.2f;
  float darkening = 0.92f;
  float shadowOffsetX = 0, shadowOffsetY = 0;
  float shadowAlpha = 0.2f;
  float glassTintR = 1, glassTintG = 1, glassTintB = 1, glassTintA = 0;
};

// Its users draw between the calls and expect the back buffer to be bound, so nothing is put off:
// one renderer owns the window, and a second draws each panel in place at once.
class Renderer {
 public:
  bool Init(HWND window, int width, int height) {
    if (!window_) window_.reset(lg_create());
    panels_.reset(lg_create());
    Resize(width, height);
    return lg_init_window(window_.get(), window, width, height) != 0;
  }
  void Resize(int width, int height) {
    width_ = width;
    height_ = height;
    if (GetDevice()) lg_resize(window_.get(), width, height);
  }
  void Shutdown() {
    target_ = nullptr;
    panels_.reset();
    window_.reset();
  }

  void BeginFrame() {
    lg_begin_frame(window_.get(), nullptr);
    target_ = static_cast<ID3D11RenderTargetView*>(lg_flush(window_.get()));
    if (!target_) return;
    if (lg_device(panels_.get()) != GetDevice())
      lg_init_host(panels_.get(), GetDevice(), GetContext());
    const D3D11_VIEWPORT all{0, 0, static_cast<float>(width_), static_cast<float>(height_), 0, 1};
    GetContext()->OMSetRenderTargets(1, &target_, nullptr);
    GetContext()->RSSetViewports(1, &all);
  }
  void EndFrame() {
    target_ = nullptr;
    lg_end_frame(window_.get());
  }

  void RenderGlass(float x, float y, float w, float h) { RenderGlass(x, y, w, h, config_); }
  void RenderGlass(float x, float y, float w, float h, const GlassConfig& c) {
    if (!target_) return;
    const float side = (std::min)(w, h);
    lg_panel p{};
    p.size = sizeof p;
    lg_panel_defaults(&p, LG_PRESET_NONE, {x, y, w, h});
    p.blur = c.blurSigma;
    p.full_kernel = LG_KERNEL_FIXED;
    p.saturation = c.saturation;
    p.darkening = c.darkening;
    p.refraction_height = c.refractionHeight * side / 2;
    p.refraction_amount = (c.refractionCorrect - c.refractionNegative) * side;
    p.radius_top_left = p.radius_top_right = p.radius_bottom_right = p.radius_bottom_left =
        c.cornerRadius;
    p.dispersion = c.dispersion;
    p.depth = c.depthEffect;
    p.spotlight_x = c.highlightMouseX;
    p.spotlight_y = c.highlightMouseY;
    p.spotlight_radius = c.spotRadius;
    p.spotlight_intensity = c.highlightAlpha;
    p.shadow_x = c.shadowOffsetX;
    p.shadow_y = c.shadowOffsetY;
    p.shadow_softness = 12;
    p.shadow_opacity = c.shadowAlpha;
    p.tint = {c.glassTintR, c.glassTintG, c.glassTintB, c.glassTintA};

    const lg_host_frame frame{sizeof(lg_host_frame), 1, 0, nullptr, target_, nullptr};
    lg_begin_frame(panels_.get(), &frame);
    lg_draw_panel(panels_.get(), &p);
    lg_end_frame(panels_.get());
  }

  // A colour and an image each take the other's place.
  void SetBackgroundColor(float r, float g, float b) {
    color_ = {r, g, b, 1};
    has_color_ = true;
    lg_clear_background(window_.get(), color_);
  }
  bool LoadBackgroundImage(const wchar_t* file) {
    std::string name(
        (std::max)(WideCharToMultiByte(CP_UTF8, 0, file, -1, nullptr, 0, nullptr, nullptr), 1), 0);
    WideCharToMultiByte(CP_UTF8, 0, file, -1, &name[0], static_cast<int>(name.size()), nullptr,
                        nullptr);
    if (!lg_load_background_image(window_.get(), name.c_str())) return false;
    has_color_ = false;
    return true;
  }
  void ClearBackground() {
    has_color_ = false;
    lg_clear_background(window_.get(), {1, 1, 1, 1});
  }
  bool HasBackgroundColor() const { return has_color_; }
  void GetBackgroundColor(float& r, float& g, float& b) const {
    r = color_.r;
    g = color_.g;
    b = color_.b;
  }

  Renderer& Config(const GlassConfig& config) { return Set(config_, config); }
  Renderer& Blur(float sigma) { return Set(config_.blurSigma, sigma); }
  Renderer& Saturation(float gain) { return Set(config_.saturation, gain); }
  Renderer& Darkening(float gain) { return Set(config_.darkening, gain); }
  Renderer& Radius(float px) { return Set(config_.cornerRadius, px); }
  Renderer& RefractionHeight(float fraction) { return Set(config_.refractionHeight, fraction); }
  // These two ignore a negative value.
  Renderer& RefrAmountCorrect(float fraction) {
    return fraction >= 0 ? Set(config_.refractionCorrect, fraction) : *this;
  }
  Renderer& RefrAmountNegative(float fraction) {
    return fraction >= 0 ? Set(config_.refractionNegative, fraction) : *this;
  }
  Renderer& Dispersion(float amount) { return Set(config_.dispersion, amount); }
  Renderer& Depth(bool on) { return Set(config_.depthEffect, on); }
  Renderer& HighlightAlpha(float alpha) { return Set(config_.highlightAlpha, alpha); }
  Renderer& ShadowAlpha(float alpha) { return Set(config_.shadowAlpha, alpha); }
  Renderer& ShadowOffset(float x, float y) {
    return Set(config_.shadowOffsetX, x).Set(config_.shadowOffsetY, y);
  }
  Renderer& GlassTint(float r, float g, float b, float a) {
    return Set(config_.glassTintR, r)
        .Set(config_.glassTintG, g)
        .Set(config_.glassTintB, b)
        .Set(config_.glassTintA, a);
  }

  ID3D11Device* GetDevice() const { return static_cast<ID3D11Device*>(lg_device(window_.get())); }
  ID3D11DeviceContext* GetContext() const {
    return static_cast<ID3D11DeviceContext*>(lg_context(window_.get()));
  }
  int Width() const { return width_; }
  int Height() const { return height_; }

  // Sends the latest failures to the debugger.
  void DumpDebugMessages() {
    for (const lg_renderer* one : {window_.get(), panels_.get()}) {
      if (one && *lg_error(one))
        OutputDebugStringA((std::string("LiquidGlass: ") + lg_error(one) + '\n').c_str());
    }
  }

 private:
  struct Destroy {
    void operator()(lg_renderer* one) const { lg_destroy(one); }
  };

  template <class T>
  Renderer& Set(T& field, const T& value) {
    field = value;
    return *this;
  }

  std::unique_ptr<lg_renderer, Destroy> window_{lg_create()}, panels_;
  ID3D11RenderTargetView* target_ = nullptr;  // between BeginFrame and EndFrame
  GlassConfig config_;
  lg_color color_{1, 1, 1, 1};
  bool has_color_ = false;
  int width_ = 0, height_ = 0;
};

}  // namespace version_0_0_3
}  // namespace LiquidGlass
