// Watches a machine at work, and may change what it computes.
#pragma once

namespace reference::dxbc {

class Machine;

class Observer {
 public:
  virtual ~Observer() = default;

  // If so, batches come one after another, and always in the same order.
  virtual bool NeedsOrder() const { return true; }
  // If so, it may see a batch several times over, and no lookup is repeated behind its back.
  virtual bool AllowsRefining() const { return false; }
  // Once a batch has its inputs.
  virtual void Begin(Machine&) {}
  // Each instruction, before its results are saturated and written, or before it jumps.
  virtual void See(Machine&) {}
  virtual void End(Machine&) {}
};

}  // namespace reference::dxbc
