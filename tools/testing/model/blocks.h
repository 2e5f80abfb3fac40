/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls between the blocks of a chip. */
#ifndef MODEL_BLOCKS_H
#define MODEL_BLOCKS_H

#include "chip.h"

static inline bool is_sunda(const struct tpb *tpb)
{
	return tpb->reach.arch == REACH_SUNDA;
}

static inline uint64_t chip_now(struct chip *chip)
{
	return chip->host->now_ns(chip);
}

static inline bool glitch_pending(const struct chip *chip)
{
	return chip->knobs.glitch_at || chip->glitch.active;
}

/* The @size bytes of @word that an access at @address gets. */
static inline uint32_t part_of_word(uint32_t word, uint64_t address, unsigned int size)
{
	return word >> address % 4 * 8 & UINT32_MAX >> (32 - 8 * size);
}

/* chip.c */
void chip_update_mapping(struct chip *chip);
void chip_wake_at(struct chip *chip, uint64_t when_ns);
void chip_reset_blocks(struct chip *chip);
void tpb_reset(struct tpb *tpb);
uint32_t chip_random(struct chip *chip);
/* Complains about the host's access, if it is the host's; a processor's are judged apart. */
void host_complain(struct chip *chip, const char *format, ...) PRINTF_LIKE(2);

/* bar0.c: an access by anyone, neither counted nor logged. */
uint32_t bar0_read(struct chip *chip, uint32_t offset);
void bar0_write(struct chip *chip, uint32_t offset, uint32_t value);

/* glitch.c */
void glitch_arm(struct chip *chip);
void glitch_begin_access(struct chip *chip, uint64_t address, unsigned int size, bool memory);
void glitch_end_access(struct chip *chip);
void glitch_tick(struct chip *chip, uint64_t now_ns);

/* fabric.c: aligned accesses of 1, 2 or 4 bytes, by SoC address. */
enum block_kind fabric_kind(const struct chip *chip, const struct reach_place *place);
uint32_t fabric_read(struct chip *chip, const struct reach_place *place, unsigned int size);
void fabric_write(struct chip *chip, const struct reach_place *place, uint32_t value,
		  unsigned int size);
enum dma_result fabric_write_words(struct chip *chip, const struct reach_place *place,
				   const uint32_t *words, size_t count);

/* ram.c */
int ram_map(struct chip *chip);
void ram_unmap(struct chip *chip);
uint32_t *ram_of(struct tpb *tpb, enum block_kind kind, unsigned int owner);
void ram_check_loaded(struct tpb *tpb, enum block_kind kind, unsigned int owner);
void ram_fill(struct tpb *tpb, uint32_t word);
uint64_t ram_count_nonzero(struct tpb *tpb);

/* localreg.c */
void localreg_reset(struct tpb *tpb, enum engine_index index);
uint32_t localreg_read(struct tpb *tpb, enum engine_index index, uint32_t offset);
void localreg_write(struct tpb *tpb, enum engine_index index, uint32_t offset, uint32_t value);

/* evtsem.c. An update @mode is one of the stand-in's INSN_EVENT_* and INSN_SEM_*. */
#define EVT_SEM_READ 0x1000
#define EVT_SEM_ADD  0x1800
#define BUS_MASTER   ENGINES /* as the source of an update */

uint32_t evtsem_read(struct tpb *tpb, uint32_t offset);
void evtsem_write(struct tpb *tpb, uint32_t offset, uint32_t value);
bool evtsem_update(struct tpb *tpb, unsigned int source, uint8_t mode, uint8_t index,
		   uint32_t value);

/* tpbfile.c: which records are sent, and to which queue. */
enum insn_record {
	RECORD_START,
	RECORD_END,
	RECORD_EXPLICIT
};

enum tpb_error {
	ERROR_INJECTED = 0x05,
	ERROR_SEMAPHORE = 0x06,
	ERROR_EVENT = 0x07,
	ERROR_SEQUENCER_FATAL = 0x0a,
};

void tpbfile_reset(struct tpb *tpb);
uint32_t tpbfile_read(struct tpb *tpb, uint32_t offset);
void tpbfile_write(struct tpb *tpb, uint32_t offset, uint32_t value);
void report_update(struct tpb *tpb, unsigned int source, uint32_t payload, uint32_t value);
void report_insn(struct tpb *tpb, enum engine_index engine, enum insn_record kind, uint64_t pc,
		 uint8_t hint, uint16_t extended_hint);
void report_error(struct tpb *tpb, uint8_t id, uint16_t detail, uint32_t data);

#define UPDATE_IS_SEMAPHORE 0x100u /* in the payload of report_update() */

/* notific.c */
void notific_reset(struct tpb *tpb);
uint32_t notific_read(struct tpb *tpb, uint32_t offset);
void notific_write(struct tpb *tpb, uint32_t offset, uint32_t value);

/* queue.c */
void queue_send(struct tpb *tpb, unsigned int buffer, unsigned int queue, uint32_t word0,
		uint32_t word1);
void queue_head_moved(struct tpb *tpb, unsigned int queue);
void queue_stop(struct tpb *tpb, unsigned int queue);

/* ringdma.c: records on their way to memory. */
void ringdma_post(struct tpb *tpb, unsigned int queue, uint64_t address,
		  const struct record *record, uint64_t delay_ns);
void ringdma_flush(struct tpb *tpb, unsigned int queue);
void ringdma_tick(struct tpb *tpb, uint64_t now_ns);

/* intc.c */
void intc_reset(struct intc *intc, int tpb);
uint32_t intc_read(struct chip *chip, struct intc *intc, uint32_t offset);
void intc_write(struct chip *chip, struct intc *intc, uint32_t offset, uint32_t value);
void intc_trigger(struct tpb *tpb, unsigned int trigger);
void intc_send_held(struct chip *chip);

/* remapper.c */
void remapper_reset(struct remapper *remapper, struct reach_guard *guard, enum reach_arch arch);
uint32_t remapper_read(struct chip *chip, struct remapper *remapper, uint32_t offset);
void remapper_write(struct chip *chip, struct remapper *remapper, uint32_t offset, uint32_t value);
void remapper_account(struct tpb *tpb, unsigned int sprot, enum reach_access access,
		      enum reach_wall wall, unsigned int count);

/* management.c and mailbox.c: the management firmware. */
void management_reset(struct chip *chip);
uint32_t management_read(struct chip *chip, uint32_t offset);
void management_write(struct chip *chip, uint32_t offset, uint32_t value);
void management_tick(struct chip *chip, uint64_t now_ns);
void mailbox_serve(struct chip *chip);

/* processors/processor.c */
bool processor_has_sentinel(struct tpb *tpb, unsigned int owner);
void processor_release(struct tpb *tpb, unsigned int owner);
void processor_memory_written(struct tpb *tpb, enum block_kind kind, unsigned int owner);
void processors_stop_programs(struct tpb *tpb); /* until the next reset */
void processors_reset(struct tpb *tpb);
void processors_free(struct tpb *tpb);

/* processors/schedule.c. Whatever changes something that a processor may poll wakes them. */
void processors_wake(struct tpb *tpb);
void processors_tick(struct tpb *tpb, uint64_t now_ns);

/* live.c */
void live_start(struct chip *chip);

/* properties.c */
void burst_tick(struct chip *chip, uint64_t now_ns);

#endif
