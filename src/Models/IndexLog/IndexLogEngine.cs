using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Lsm;
using IndexSim.Models.Shared;

namespace IndexSim.Models.IndexLog;

/// <summary>Opens the indexes of an index+log store, each with its value log, and holds what they share.</summary>
internal sealed class IndexLogEngine(Store store, IndexLogSettings settings)
{
    private readonly BufferPool? _pool =
        settings.Index == LogIndexKind.Btree ? new BufferPool(store, settings.Pages) : null;
    private readonly LsmEngine? _lsm = settings.Index == LogIndexKind.Lsm ? new LsmEngine(store, settings.Tree) : null;
    private int _logs;

    public IIndex Open(IndexSpec spec)
    {
        // A trie needs a log even for a secondary index, for its nodes and whole keys.
        if (settings.Index == LogIndexKind.Trie)
        {
            ValueLog log = NewLog(spec);
            return new LogIndex(new TrieIndex(store, log, settings, spec.KeySize), log, store, settings);
        }

        // Any other secondary index has no values to put in a log.
        if (spec.IsSecondary)
        {
            return _lsm is null ? NewIndex(spec) : NewTree(_lsm, spec);
        }

        IExchangingIndex index = NewIndex(spec);
        return new LogIndex(index, NewLog(spec), store, settings);
    }

    private static int ValueSizeInIndex(IndexSpec spec) => spec.IsSecondary ? 0 : LogIndex.AddressSize;

    // The logs' tails share the cache equally.
    private ValueLog NewLog(IndexSpec spec)
    {
        _logs++;
        return new ValueLog(store, settings, spec, tailSize: () => store.Context.Memory.Cache / _logs);
    }

    private IExchangingIndex NewIndex(IndexSpec spec)
    {
        if (_pool is not null)
        {
            return new BTree(_pool, settings.Pages.Layout, spec.KeySize, ValueSizeInIndex(spec));
        }

        if (_lsm is not null)
        {
            return new TrackedIndex(NewTree(_lsm, spec));
        }

        int keyBytesInMemory = settings.HashHoldsKeys || spec.IsSecondary ? spec.KeySize : 0;
        return new HashIndex(store, keyBytesInMemory, settings.HashOverhead);
    }

    private LsmTree NewTree(LsmEngine lsm, IndexSpec spec) =>
        lsm.Open(spec with { ValueSize = ValueSizeInIndex(spec) }, settings.Tree);
}
