// A panel's shadow, body and composite in one step.
#define REVISION_FUSED 2
#include "composite.hlsli"
#include "panel.hlsli"

float4 PanelOver(float4 below, Panel panel, PanelExtras extras, int2 pixel) {
  float through;
  Glass glass = Body(panel, extras, pixel, VIEW_GLASS, through);
  float4 shadow = 0;
  if (glass.color.a < 1) shadow = Shadow(panel, extras, pixel);
#ifdef MIXED
  return Composite(below, shadow, glass, 1) + through * below;
#else
  return Composite(below, shadow, glass, panel.opacity);
#endif
}
