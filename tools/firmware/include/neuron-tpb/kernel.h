/* SPDX-License-Identifier: MIT */
/*
 * Modules: ELF files with kernels in place of main(), which the host launches by name. Each Q7 has
 * its own copy of a module's variables, and they keep their values from one launch to the next.
 */
#ifndef NEURON_TPB_KERNEL_H
#define NEURON_TPB_KERNEL_H

#include <neuron-tpb/device.h>

/* Memory in HBM, as the launch gave it. Any part of one is a buffer too. */
struct ntpb_buffer {
	uint64_t addr; /* SoC address */
	uint64_t size;
};

/*
 * Defines a kernel, as in: NTPB_KERNEL(scale, struct ntpb_buffer data, float factor) { ... }
 * It has up to 16 parameters, each a struct ntpb_buffer, an integer, a float or a double.
 */
#define NTPB_KERNEL(name, ...)                                                                    \
	static void name(NTPB_PARAMETERS_##__VA_OPT__(SOME)(__VA_ARGS__));                        \
	static void __ntpb_call_##name(const union ntpb_value *__values)                          \
	{                                                                                         \
		(void)__values;                                                                   \
		name(NTPB_EACH_(NTPB_VALUE_, __VA_ARGS__));                                       \
	}                                                                                         \
	_Static_assert(sizeof((char[]){ 0, NTPB_EACH_(NTPB_TYPE_, __VA_ARGS__) }) <=              \
			       NTPB_FW_PARAMETERS + 1,                                            \
		       "a kernel has at most 16 parameters");                                     \
	static const char __ntpb_text_##name[] NTPB_IN_(".kernel_texts") = #name "(" #__VA_ARGS__ \
										 ")";             \
	const struct ntpb_fw_kernel __ntpb_kernel_##name NTPB_IN_(".kernels") = {                 \
		(uintptr_t)__ntpb_call_##name,                                                    \
		(uintptr_t)__ntpb_text_##name,                                                    \
		{ NTPB_EACH_(NTPB_TYPE_, __VA_ARGS__) NTPB_NO_TYPE_##__VA_OPT__(SOME) }           \
	};                                                                                        \
	__attribute__((noinline)) static void name(NTPB_PARAMETERS_##__VA_OPT__(SOME)(__VA_ARGS__))

/* This Q7's number among those of the launch, from 0, and how many they are */
unsigned int ntpb_rank(void);
unsigned int ntpb_ranks(void);

/*
 * Copy between a buffer and the Q7's own memory or SBUF, at any offset and length. To go past the
 * buffer's end is a fault. These and the calls below end the life of a pointer from ntpb_map().
 */
void ntpb_get(void *to, struct ntpb_buffer from, uint64_t offset, size_t size);
void ntpb_put(struct ntpb_buffer to, uint64_t offset, const void *from, size_t size);

/* One element of a buffer that holds an array of @type. Pieces by ntpb_get() are much faster. */
#define NTPB_LOAD(type, buffer, index)                                                       \
	__extension__({                                                                      \
		type __loaded;                                                               \
		ntpb_get(&__loaded, buffer, (uint64_t)(index) * sizeof(type), sizeof(type)); \
		__loaded;                                                                    \
	})
#define NTPB_STORE(type, buffer, index, value) \
	ntpb_put(buffer, (uint64_t)(index) * sizeof(type), (type[]){ value }, sizeof(type))

/* Waits until each Q7 of the launch has called it. Each then sees what the others stored before. */
void ntpb_sync(void);

/*
 * Signals between any Q7s that have the buffer, also those of other cores. The offset is that of a
 * 32-bit word. Whoever sees a signal also sees all that its author stored before it.
 */
void ntpb_signal(struct ntpb_buffer buffer, uint64_t offset, uint32_t value);
/* Polls until the word is at least @value, counting modulo 2^32, and returns what it read. */
uint32_t ntpb_await(struct ntpb_buffer buffer, uint64_t offset, uint32_t value);

/*
 * ntpb_sync() for one launch on each of @cores cores, which give themselves the numbers from 0. The
 * first @cores words of the shared buffer @words start as zeros, and are for this call alone.
 */
void ntpb_sync_cores(struct ntpb_buffer words, unsigned int core, unsigned int cores);

/* The rest serves NTPB_KERNEL(). */

/* An argument. The host has converted it to its parameter's type. */
union ntpb_value {
	uint32_t words[4];
	uint32_t narrow;
	uint64_t wide;
	float single;
	double real;
	struct ntpb_buffer buffer;
};

/* Not a constant, so the compiler refuses a parameter of another type. */
extern const int ntpb_parameters_are_numbers_or_struct_ntpb_buffer;

#define NTPB_IN_(name)		  __attribute__((section(name), used, aligned(4)))
#define NTPB_PARAMETERS_()	  void
#define NTPB_PARAMETERS_SOME(...) __VA_ARGS__
#define NTPB_NO_TYPE_		  0
#define NTPB_NO_TYPE_SOME

/* A parameter comes with its name, so its type is found from that of a function which has it. */
/* clang-format off */
#define NTPB_TYPE_(i, parameter) _Generic((void (*)(parameter))0,			\
	void (*)(struct ntpb_buffer):	NTPB_FW_BUFFER | 16,				\
	void (*)(_Bool):		NTPB_FW_BOOL | 1,				\
	void (*)(char):			((char)-1 < 1 ? NTPB_FW_SIGNED : NTPB_FW_UNSIGNED) | 1, \
	void (*)(signed char):		NTPB_FW_SIGNED | 1,				\
	void (*)(unsigned char):	NTPB_FW_UNSIGNED | 1,				\
	void (*)(short):		NTPB_FW_SIGNED | 2,				\
	void (*)(unsigned short):	NTPB_FW_UNSIGNED | 2,				\
	void (*)(int):			NTPB_FW_SIGNED | 4,				\
	void (*)(unsigned int):		NTPB_FW_UNSIGNED | 4,				\
	void (*)(long):			NTPB_FW_SIGNED | 4,				\
	void (*)(unsigned long):	NTPB_FW_UNSIGNED | 4,				\
	void (*)(long long):		NTPB_FW_SIGNED | 8,				\
	void (*)(unsigned long long):	NTPB_FW_UNSIGNED | 8,				\
	void (*)(float):		NTPB_FW_FLOAT | 4,				\
	void (*)(double):		NTPB_FW_FLOAT | 8,				\
	default:			ntpb_parameters_are_numbers_or_struct_ntpb_buffer)

#define NTPB_VALUE_(i, parameter) _Generic((void (*)(parameter))0,			\
	void (*)(struct ntpb_buffer):	__values[i].buffer,				\
	void (*)(long long):		__values[i].wide,				\
	void (*)(unsigned long long):	__values[i].wide,				\
	void (*)(float):		__values[i].single,				\
	void (*)(double):		__values[i].real,				\
	default:			__values[i].narrow)
/* clang-format on */

/* Gives f(0, first), f(1, second) and so on. Each scan of the text adds one. */
#define NTPB_EACH_(f, ...) __VA_OPT__(NTPB_SCAN16_(NTPB_NEXT_(f, 0, __VA_ARGS__)))
#define NTPB_NEXT_(f, i, first, ...) \
	f(i, first) __VA_OPT__(, NTPB_AGAIN_ NTPB_LATER_(f, i + 1, __VA_ARGS__))
#define NTPB_AGAIN_()	  NTPB_NEXT_
#define NTPB_LATER_	  ()
#define NTPB_SCAN16_(...) NTPB_SCAN4_(NTPB_SCAN4_(NTPB_SCAN4_(NTPB_SCAN4_(__VA_ARGS__))))
#define NTPB_SCAN4_(...)  NTPB_SCAN_(NTPB_SCAN_(NTPB_SCAN_(NTPB_SCAN_(__VA_ARGS__))))
#define NTPB_SCAN_(...)	  __VA_ARGS__

#endif
