using IndexSim.Core;

namespace IndexSim.Models.Shared.Checkpointing;

/// <summary>A place in a <see cref="BlockFile"/>. The default is no place.</summary>
/// <param name="Offset">Where it starts.</param>
/// <param name="Bytes">How long it is.</param>
/// <param name="Epoch">How many checkpoints had begun that do not refer to it.</param>
internal readonly record struct FileBlock(long Offset, int Bytes, long Epoch)
{
    public bool Exists => Bytes > 0;
}

/// <summary>
/// A file in which every write goes to free space. A block that a checkpoint refers to is not reused until the next
/// checkpoint has ended, since recovery would need it.
/// </summary>
/// <param name="context">Gives the file.</param>
/// <param name="unit">Blocks start at multiples of this.</param>
internal sealed class BlockFile(StoreContext context, int unit)
{
    private readonly FreeSpace _space = new();

    // Dropped blocks that a checkpoint refers to, each with the epoch whose end frees it.
    private readonly Queue<(FileBlock Block, long FreedBy)> _held = new();
    private long _epoch;

    public IFile File { get; } = context.Files.Create();

    /// <summary>Bytes that are neither free nor waiting for a checkpoint to end.</summary>
    public long LiveBytes =>
        (long)unit * (_space.Length - _space.FreeUnits - _held.Sum(held => Units(held.Block.Bytes)));

    /// <summary>Finds a place, which the caller then writes.</summary>
    /// <param name="bytes">How long it is.</param>
    /// <param name="byCheckpoint">Whether the running checkpoint will refer to it.</param>
    public FileBlock Allocate(int bytes, bool byCheckpoint = false)
    {
        long offset = (long)_space.Take(Units(bytes)) * unit;
        context.Space.Add(bytes);
        return new FileBlock(offset, bytes, byCheckpoint ? _epoch - 1 : _epoch);
    }

    /// <summary>Gives up a block.</summary>
    /// <param name="block">It may be no place.</param>
    /// <param name="byCheckpoint">
    /// Whether the running checkpoint has replaced it, so that only the last needs it.
    /// </param>
    public void Drop(FileBlock block, bool byCheckpoint = false)
    {
        if (!block.Exists)
        {
            return;
        }

        if (block.Epoch == _epoch)
        {
            Free(block);
        }
        else
        {
            _held.Enqueue((block, byCheckpoint ? _epoch : _epoch + 1));
        }
    }

    /// <summary>A checkpoint takes its picture: it will refer to the blocks that are in use now.</summary>
    public void BeginCheckpoint() => _epoch++;

    public void EndCheckpoint()
    {
        for (int left = _held.Count; left > 0; left--)
        {
            (FileBlock Block, long FreedBy) held = _held.Dequeue();
            if (held.FreedBy <= _epoch)
            {
                Free(held.Block);
            }
            else
            {
                _held.Enqueue(held);
            }
        }
    }

    private int Units(int bytes) => (int)Size.Units(bytes, unit);

    private void Free(FileBlock block)
    {
        _space.Give((int)(block.Offset / unit), Units(block.Bytes));
        context.Space.Add(-block.Bytes);
    }
}
