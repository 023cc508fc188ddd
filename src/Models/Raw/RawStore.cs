using IndexSim.Core;

namespace IndexSim.Models.Raw;

internal sealed class RawStore(RawSettings settings, StoreContext context) : IStore, IIndex
{
    private readonly IFile _file = context.Files.Create();
    private readonly int _size = context.Data.ValueSize;
    private long _slots;
    private long _scanSlot;

    public IIndex Open(IndexSpec spec)
    {
        if (spec.IsSecondary)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                "The raw engine has no indexes. Remove data.secondaryIndexes."
            );
        }

        if (_size == 0)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                "The raw engine reads and writes values, so valueSize cannot be 0."
            );
        }

        return this;
    }

    public void Commit()
    {
        for (int flush = 0; settings.FlushCommits && flush < settings.FlushesPerCommit; flush++)
        {
            _file.Sync();
        }
    }

    public bool Get(long key, out Entry entry)
    {
        context.Steps.Miss(_size);
        _file.Read(Offset(key), _size);
        entry = new Entry(_size, 0);
        return true;
    }

    public void Put(long key, Entry entry) => _file.Write(Offset(key), _size, Cause.Direct);

    // With no index to remove a row from, a delete overwrites it.
    public void Delete(long key) => Put(key, default);

    public void Seek(long key) => _scanSlot = Key.SlotOf(key);

    public bool Next(out long key, out Entry entry)
    {
        key = Key.At(_scanSlot);
        entry = default;
        bool exists = _scanSlot < _slots;
        _scanSlot++;
        return exists && Get(key, out entry);
    }

    public IndexShape Describe() => new(0, new Dictionary<string, double>(), []);

    private long Offset(long key)
    {
        context.Steps.Compute(settings.CallTime.Nanoseconds);
        long slot = Key.SlotOf(key);
        if (slot >= _slots)
        {
            context.Space.Add((slot + 1 - _slots) * _size);
            _slots = slot + 1;
        }

        return slot * _size;
    }
}
