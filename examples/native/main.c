// Calls lowpass.js from C. build.sh makes lowpass.h and lowpass.c of it.

#include <stdio.h>

#include "lowpass.h"
#include "wasm-rt-exceptions.h"
#include "wasm-rt-impl.h"

// An export gives a typed array or a text as an address in the module's memory, which moves if it grows.
static void* at(w2c_lowpass* module, double address) {
  return w2c_lowpass_memory(module)->data + (size_t)address;
}

int main(void) {
  static w2c_lowpass module;
  wasm_rt_init();
  wasm2c_lowpass_instantiate(&module);

  float* block = at(&module, w2c_lowpass_block(&module));
  size_t length = (size_t)w2c_lowpass_jz0x3Alength(&module) / sizeof *block;
  for (size_t index = 0; index < length; index++) block[index] = index % 16 < 8 ? 1 : -1;
  printf("peak %.15f\n", w2c_lowpass_filter(&module, 0.9));

  // An exception is a trap, after which the module still works.
  if (wasm_rt_impl_try() == WASM_RT_TRAP_NONE) w2c_lowpass_filter(&module, 2);
  else puts(at(&module, w2c_lowpass_jz0x3Aerror(&module)));

  wasm2c_lowpass_free(&module);
  wasm_rt_free();
}
