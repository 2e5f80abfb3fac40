// SPDX-License-Identifier: GPL-2.0-only
/* The calls that share a buffer. A dma-buf carries its loan from one process to another. */

#include <linux/dma-buf.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "abi/ioctl.h"
#include "compat.h"

TPB_MODULE_IMPORT_NS("DMA_BUF");

/* Another device could not be made to let go when the lender ends. */
static int tpb_dmabuf_attach(struct dma_buf *dmabuf, struct dma_buf_attachment *attachment)
{
	return -EOPNOTSUPP;
}

/* The dma-buf core insists on this and the next, which need an attachment. */
static struct sg_table *tpb_dmabuf_map(struct dma_buf_attachment *attachment,
				       enum dma_data_direction direction)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static void tpb_dmabuf_unmap(struct dma_buf_attachment *attachment, struct sg_table *table,
			     enum dma_data_direction direction)
{
}

static void tpb_export_free(struct tpb_loan *export)
{
	tpb_loan_end(export);
	kfree(export);
}

static void tpb_dmabuf_release(struct dma_buf *dmabuf)
{
	tpb_export_free(dmabuf->priv);
}

static const struct dma_buf_ops tpb_dmabuf_ops = {
	.attach = tpb_dmabuf_attach,
	.map_dma_buf = tpb_dmabuf_map,
	.unmap_dma_buf = tpb_dmabuf_unmap,
	.release = tpb_dmabuf_release,
};

static void tpb_describe_share(const struct tpb_buffer *buffer, struct neuron_tpb_hbm_share *reply)
{
	reply->index = buffer->index;
	reply->size = buffer->size;
	reply->addr = buffer->addr;
	reply->mmap_offset = TPB_MMAP_HBM + buffer->bar_offset;
}

static int tpb_export_lend(struct tpb_call *call, struct neuron_tpb_hbm_share *share,
			   struct tpb_loan *export)
{
	struct tpb_claim *claim = call->file->claim;
	enum neuron_tpb_reason reason;
	struct tpb_buffer *buffer;
	int err = tpb_call_enter(call);

	if (err)
		return err;
	reason = tpb_buffers_find(&claim->buffers, share->index, &buffer) ?:
			 tpb_export_begin(export, claim, buffer);
	if (!reason)
		tpb_describe_share(buffer, share);
	return tpb_call_leave(call, reason ? tpb_refuse(&call->why, reason) : 0);
}

int tpb_ioctl_hbm_export(struct tpb_call *call, void *arg)
{
	struct tpb_loan *export = kzalloc(sizeof(*export), GFP_KERNEL_ACCOUNT);
	struct neuron_tpb_hbm_share *share = arg;
	DEFINE_DMA_BUF_EXPORT_INFO(info);
	struct dma_buf *dmabuf;
	int err;

	if (!export)
		return -ENOMEM;
	err = tpb_export_lend(call, share, export);

	info.ops = &tpb_dmabuf_ops;
	info.size = share->size;
	info.flags = O_RDWR;
	info.priv = export;
	dmabuf = err ? ERR_PTR(err) : dma_buf_export(&info);
	if (IS_ERR(dmabuf)) {
		tpb_export_free(export);
		return PTR_ERR(dmabuf);
	}

	share->fd = dma_buf_fd(dmabuf, O_CLOEXEC);
	if (share->fd < 0)
		dma_buf_put(dmabuf);
	return min(share->fd, 0);
}

static int tpb_import_dmabuf(struct tpb_call *call, const struct dma_buf *dmabuf,
			     struct neuron_tpb_hbm_share *share)
{
	enum neuron_tpb_reason reason;
	struct tpb_buffer *buffer;
	int err;

	if (dmabuf->ops != &tpb_dmabuf_ops)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_NOT_EXPORTED);
	err = tpb_call_enter(call);
	if (err)
		return err;

	buffer = tpb_import(call->file->claim, dmabuf->priv, &reason);
	if (buffer)
		tpb_describe_share(buffer, share);
	else
		err = reason ? tpb_refuse(&call->why, reason) : -ENOMEM;
	return tpb_call_leave(call, err);
}

int tpb_ioctl_hbm_import(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_hbm_share *share = arg;
	struct dma_buf *dmabuf = dma_buf_get(share->fd);
	int err;

	if (IS_ERR(dmabuf))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_NOT_EXPORTED);
	err = tpb_import_dmabuf(call, dmabuf, share);
	dma_buf_put(dmabuf);
	return err;
}
