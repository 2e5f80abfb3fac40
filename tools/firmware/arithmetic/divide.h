/* SPDX-License-Identifier: MIT */
/* Integer division, for the types word and signed_word, and the leading_zeros() of the includer. */
#include "../runtime/runtime.h"
#include "arithmetic.h"

struct division {
	word quotient, remainder;
};

/* One step for each bit that the quotient can have */
static struct division divide(word a, word b, struct call caller)
{
	word quotient = 0;
	int shift;

	if (!b)
		__ntpb_fail(NTPB_FW_CAUSE_DIVIDE, caller, 0);
	if (a < b)
		return (struct division){ 0, a };

	shift = leading_zeros(b) - leading_zeros(a);
	for (b <<= shift; shift >= 0; shift--, b >>= 1) {
		quotient <<= 1;
		if (a >= b) {
			a -= b;
			quotient |= 1;
		}
	}
	return (struct division){ quotient, a };
}

static word negate_if(bool negative, word value)
{
	return negative ? -value : value;
}

static struct division divide_signed(signed_word a, signed_word b, struct call caller)
{
	struct division result = divide(negate_if(a < 0, a), negate_if(b < 0, b), caller);

	return (struct division){ negate_if((a ^ b) < 0, result.quotient),
				  negate_if(a < 0, result.remainder) };
}
