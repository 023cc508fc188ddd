using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Stores;
using IndexSim.Models.Shared;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// Index+log, the design of Bitcask, WiscKey, ForestDB and FASTER: values are appended to a log, and an index maps keys
/// to their addresses. GC reads a segment, probes the index for every record, and copies those that it still points at.
/// </summary>
internal sealed class LogIndex : IIndex, ISelfChecking
{
    /// <summary>A segment and an offset in it.</summary>
    public const int AddressSize = 8;

    private readonly IExchangingIndex _index;
    private readonly ValueLog _log;
    private readonly Store _store;
    private readonly ScanPrefetcher? _prefetcher;

    // The index, if records in the log's tail can be changed in place.
    private readonly HashIndex? _tailIndex;

    public LogIndex(IExchangingIndex index, ValueLog log, Store store, IndexLogSettings settings)
    {
        _index = index;
        _log = log;
        _store = store;
        _prefetcher =
            settings.ScanPrefetch > 1
                ? new ScanPrefetcher(index, log, store.Context.Steps, settings.ScanPrefetch)
                : null;
        _tailIndex = settings.MutableShare is null ? null : index as HashIndex;
        if (index is TrieIndex trie)
        {
            store.Context.Background.Add(new TrieCompactor(trie, log, store.Context.Steps));
            return;
        }

        for (int thread = 0; thread < settings.GcThreads; thread++)
        {
            store.Context.Background.Add(new Collector(this));
        }
    }

    public bool Get(long key, out Entry entry)
    {
        bool found = _index.Get(key, out entry);
        entry = found ? _log.Read(entry.Tag) : default;
        return found;
    }

    public void Put(long key, Entry entry)
    {
        if (_tailIndex is not null && _tailIndex.Peek(key, out Entry address) && _log.TryOverwrite(address.Tag, entry))
        {
            _store.Context.Steps.Compare(1);
            return;
        }

        Write(key, entry, isCopy: false);
    }

    public void Delete(long key)
    {
        // A mutable record is marked as deleted where it lies.
        bool isMutable =
            _tailIndex is not null && _tailIndex.Peek(key, out Entry address) && _log.IsMutable(address.Tag);
        if (!isMutable)
        {
            _log.Append(key, Entry.Tombstone, isCopy: false);
        }

        if (_index.Remove(key, out Entry old))
        {
            _log.Kill(old.Tag);
        }
    }

    public void Seek(long key)
    {
        _index.Seek(key);
        _prefetcher?.Reset();
    }

    public bool Next(out long key, out Entry entry)
    {
        if (_prefetcher is not null)
        {
            return _prefetcher.Next(out key, out entry);
        }

        bool found = _index.Next(out key, out entry);
        entry = found ? _log.Read(entry.Tag) : default;
        return found;
    }

    public bool Expect(Span<UpcomingCall> calls)
    {
        bool isUseful = _index.Expect(calls);
        _log.Expect(calls);
        return isUseful;
    }

    // The one read that a get is allowed goes to the log, so the whole index has to be cached.
    public IndexShape Describe()
    {
        IndexShape index = _index.Describe();
        LevelShape log = _log.Describe();
        return new IndexShape(
            Math.Max(index.CacheNeeded, index.Levels.Sum(level => level.Bytes)),
            new Dictionary<string, double>(index.Structure) { [Metric.Segments.Key] = log.Count },
            [.. index.Levels, log]
        );
    }

    public IEnumerable<RunningTotal> Totals() => _index.Totals();

    public IReadOnlyList<PictureRow> Draw() => [.. _index.Draw(), _log.Draw()];

    public void CheckInvariants()
    {
        (_index as ISelfChecking)?.CheckInvariants();
        _log.CheckInvariants();
    }

    private void Write(long key, Entry entry, bool isCopy)
    {
        uint address = _log.Append(key, entry, isCopy);
        if (_index.Exchange(key, new Entry(AddressSize, address), out Entry old))
        {
            _log.Kill(old.Tag);
        }
    }

    private sealed class Collector(LogIndex owner) : IWorker
    {
        // Records probed between two looks at the clock, so that their index reads and writes are spread over time.
        private const int Batch = 32;

        private readonly Steps _steps = owner._store.Context.Steps;
        private readonly UpcomingCall[] _probes = new UpcomingCall[Batch];
        private ValueSegment? _victim;
        private long _bytesRead;
        private int _place;
        private string[]? _before;

        public string Pool => "logGc";

        public bool Work()
        {
            if (_victim is null)
            {
                return TryStart();
            }

            // With no clock, jobs take turns, and the copies would pile up more memtables than the tree may have.
            if (!_steps.IsTimed && owner._index is TrackedIndex { IsFull: true })
            {
                return false;
            }

            if (_place == _victim.Count)
            {
                Finish(_victim);
                return true;
            }

            int end = Math.Min(_place + Batch, _victim.Count);
            Announce(_victim.Records.AsSpan(_place..end));
            while (_place < end)
            {
                Collect(_victim, _victim.Records[_place]);
                _place++;
            }

            return true;
        }

        private void Announce(ReadOnlySpan<Record> records)
        {
            for (int i = 0; i < records.Length; i++)
            {
                _probes[i] = new UpcomingCall(records[i].Key, Reads: true);
            }

            owner._index.Expect(_probes.AsSpan(0, records.Length));
        }

        private bool TryStart()
        {
            _victim = owner._log.TakeVictim();
            _bytesRead = 0;
            _place = 0;
            _before = _victim is null || _steps.Watcher is null ? null : ValueLog.Names(_victim);
            return _victim is not null;
        }

        private void Finish(ValueSegment victim)
        {
            owner._log.Delete(victim);
            _victim = null;
            if (_steps.Watcher is { } watcher)
            {
                int copied = _before!.Count(name => name != PictureRow.Dead);
                string story = $"GC copies {copied} of a segment's {_before!.Length} records";
                watcher(new Picture(story, [new PictureRow("freed", [_before]), owner._log.Draw()]));
            }
        }

        private void Collect(ValueSegment victim, in Record record)
        {
            while (_bytesRead < record.Offset + owner._log.Bytes(record.Entry))
            {
                int length = (int)Math.Min(_steps.Slice, victim.Bytes - _bytesRead);
                victim.File.ReadStream(_bytesRead, length);
                _bytesRead += length;
            }

            if (owner._index.Get(record.Key, out Entry address) && address.Tag == victim.FirstAddress + _place)
            {
                owner.Write(record.Key, record.Entry, isCopy: true);
            }
        }
    }
}
