/* SPDX-License-Identifier: GPL-2.0-only */
/* Loading and unloading kernel modules */
#ifndef CLI_MODULES_H
#define CLI_MODULES_H

#include <stdbool.h>

bool module_is_loaded(const char *module);
bool module_is_installed(const char *module);
/* The values that a loaded module's parameters have now, as load_module() takes them */
char **module_parameters(const char *module);

/* @parameters has NAME=VALUE words and ends with NULL. If this fails, modprobe has said why. */
bool load_module(const char *module, char *const *parameters);
/* Sets errno if it fails: EWOULDBLOCK for a module that is in use. */
bool unload_module(const char *module);

#endif
