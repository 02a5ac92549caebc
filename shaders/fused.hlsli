// A panel's shadow, body and composite in one step.
#include "composite.hlsli"
#include "panel.hlsli"

float4 PanelOver(float4 below, Panel panel, PanelExtras extras, int2 pixel) {
  Glass glass = Body(panel, extras, pixel, VIEW_GLASS);
  float4 shadow = 0;
  if (glass.color.a < 1) shadow = Shadow(panel, extras, pixel);
  return Composite(below, shadow, glass, panel.opacity);
}
