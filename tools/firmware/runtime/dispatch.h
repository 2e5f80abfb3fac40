/* SPDX-License-Identifier: MIT */
/* What the dispatcher shares with the linker script and the calls of <neuron-tpb/kernel.h>. */
#ifndef DISPATCH_H
#define DISPATCH_H

#include <neuron-tpb/kernel.h>

#include "runtime.h"

extern const struct ntpb_fw_kernel __ntpb_kernels[];
extern const char __ntpb_kernel_texts[], __ntpb_kernel_texts_end[];
extern volatile struct ntpb_fw_module __ntpb_module;

/* Null in a module that cannot print */
#pragma weak __ntpb_announce_output

int __ntpb_dispatch(int argc, char **argv);

#endif
