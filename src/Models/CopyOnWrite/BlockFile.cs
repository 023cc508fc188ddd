using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// A place in a <see cref="BlockFile"/>, and how many checkpoints had ended when it was written. The default is no
/// place.
/// </summary>
internal readonly record struct FileBlock(int Start, int Units, long Checkpoints);

/// <summary>
/// A file whose blocks are written once. One that the last checkpoint refers to is not reused until the next has ended.
/// </summary>
internal sealed class BlockFile(StoreContext context, int unit)
{
    private readonly IFile _file = context.Files.Create();
    private readonly FreeSpace _space = new();
    private readonly List<FileBlock> _held = [];
    private long _checkpoints;

    /// <summary>Units that are neither free nor waiting for a checkpoint to end.</summary>
    public long LiveUnits => _space.Length - _space.FreeUnits - _held.Sum(block => (long)block.Units);

    public FileBlock Write(double bytes, Cause cause)
    {
        int units = (int)Math.Max(1, Math.Ceiling(bytes / unit));
        var block = new FileBlock(_space.Take(units), units, _checkpoints);
        context.Space.Add(units * unit);
        _file.Write((long)block.Start * unit, units * unit, cause);
        return block;
    }

    public void Read(FileBlock block)
    {
        context.Steps.Miss(block.Units * unit);
        _file.Read((long)block.Start * unit, block.Units * unit);
    }

    public void Drop(FileBlock block)
    {
        if (block.Units == 0)
        {
            return;
        }

        if (block.Checkpoints == _checkpoints)
        {
            Free(block);
        }
        else
        {
            _held.Add(block);
        }
    }

    public void Sync() => _file.Sync();

    public void EndCheckpoint()
    {
        foreach (FileBlock block in _held)
        {
            Free(block);
        }

        _held.Clear();
        _checkpoints++;
    }

    private void Free(FileBlock block)
    {
        _space.Give(block.Start, block.Units);
        context.Space.Add(-block.Units * unit);
    }
}
