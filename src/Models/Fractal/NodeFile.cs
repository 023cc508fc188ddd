using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// A written node: where it is, and how many checkpoints had begun that do not refer to it. The default is no place.
/// </summary>
internal readonly record struct NodeBlock(long Offset, int Bytes, long Epoch);

/// <summary>
/// A file in which every write of a node goes to free space. A checkpoint's blocks are kept until the next one has
/// ended.
/// </summary>
internal sealed class NodeFile(StoreContext context)
{
    private readonly FreeSpace _space = new();

    // Dropped blocks that a checkpoint refers to, each with the number of the checkpoint whose end frees it.
    private readonly Queue<NodeBlock> _held = new();
    private long _epoch;

    public IFile File { get; } = context.Files.Create();

    public NodeBlock Write(int bytes, Cause cause, bool isInCheckpoint)
    {
        var block = new NodeBlock(
            (long)_space.Take(Pages(bytes)) * Size.Page,
            bytes,
            isInCheckpoint ? _epoch - 1 : _epoch
        );
        context.Space.Add(bytes);
        for (int done = 0; done < bytes; done += Size.StreamRequest)
        {
            File.WriteStream(block.Offset + done, Math.Min(bytes - done, Size.StreamRequest), cause);
        }

        return block;
    }

    public void ReadStream(long offset, int bytes)
    {
        for (int done = 0; done < bytes; done += Size.StreamRequest)
        {
            File.ReadStream(offset + done, Math.Min(bytes - done, Size.StreamRequest));
        }
    }

    /// <summary>
    /// Gives up a block. If the running checkpoint has just replaced it, only the last one still refers to it.
    /// </summary>
    public void Drop(NodeBlock block, bool byCheckpoint = false)
    {
        if (block.Bytes == 0)
        {
            return;
        }

        if (block.Epoch == _epoch)
        {
            Free(block);
        }
        else
        {
            _held.Enqueue(block with { Epoch = byCheckpoint ? _epoch : _epoch + 1 });
        }
    }

    public void BeginCheckpoint() => _epoch++;

    public void EndCheckpoint()
    {
        for (int left = _held.Count; left > 0; left--)
        {
            NodeBlock block = _held.Dequeue();
            if (block.Epoch <= _epoch)
            {
                Free(block);
            }
            else
            {
                _held.Enqueue(block);
            }
        }
    }

    private static int Pages(int bytes) => (int)Size.Units(bytes, Size.Page);

    private void Free(NodeBlock block)
    {
        _space.Give((int)(block.Offset / Size.Page), Pages(block.Bytes));
        context.Space.Add(-block.Bytes);
    }
}
