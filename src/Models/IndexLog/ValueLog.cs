using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Core.Units;
using IndexSim.Models.IndexLog.Gc;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared.Logs;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// Records in segments, with the count of live bytes that GC chooses by. New values and GC's copies can have a head
/// each, so that cold data settles together. A record whose entry is a reference is a node of an index that lives in
/// the log.
/// </summary>
internal sealed class ValueLog : IStorePart, ISelfChecking
{
    /// <summary>Writes stop when GC is behind by this share of the live data. Assumed.</summary>
    public const double GarbageSlack = 0.25;

    private readonly Store _store;
    private readonly IndexLogSettings _settings;
    private readonly int _fixedBytes;
    private readonly ValueLogMiniature _miniature;
    private readonly ScaledBytes _segmentSize;
    private readonly int _segmentRecords;
    private readonly AppendLog _values;
    private readonly AppendLog _copies;
    private readonly List<ValueSegment> _segments = [];
    private readonly Stack<ValueSegment> _spare = new();

    // Holds the sealed segments that no thread is collecting.
    private readonly LogGcPolicy _policy;

    // Segments chosen together by a trigger and not yet begun. Their dead bytes still count as garbage.
    private readonly Queue<ValueSegment> _merge = new();
    private readonly HybridTail? _tail;
    private int _candidates;
    private long _sealed;
    private ScaledBytes _garbage;
    private ScaledBytes _live;
    private bool _isCollectionDue;

    public ValueLog(Store store, IndexLogSettings settings, IndexSpec spec, Func<long> tailSize)
    {
        _store = store;
        _settings = settings;
        _fixedBytes = spec.KeySize + settings.RecordOverhead;
        _miniature = new ValueLogMiniature(store.Context, settings);
        _segmentSize = _miniature.SegmentSize;
        int recordSize = _fixedBytes + spec.ValueSize;
        if (settings.Index == LogIndexKind.Trie)
        {
            // The trie's nodes are records too, and may be the smaller ones.
            recordSize = Math.Min(recordSize, settings.Pages.PageSize);
        }

        _segmentRecords = (int)Size.Units(_segmentSize.Whole, recordSize);
        _values = new AppendLog(store, Cause.ValueLog);
        _copies = settings.SeparateGcHead ? new AppendLog(store, Cause.LogGc) : _values;
        _tail = settings.MutableShare is { } share ? new HybridTail(_values, tailSize, share) : null;
        _policy = settings.GcPolicy.Create();
        store.Add(this);
    }

    public double WriteRateLimit =>
        ExcessGarbage > (GarbageSlack * _live) + (2 * _segmentSize) ? 0 : double.PositiveInfinity;

    public long Debt => ExcessGarbage.Whole;

    public long WriteCycle => _segmentSize.Whole;

    public long BytesAppended => _values.Position + (_copies == _values ? 0 : _copies.Position);

    private ScaledBytes ExcessGarbage => ScaledBytes.Max(ScaledBytes.Zero, _garbage - AllowedGarbage);

    private ScaledBytes AllowedGarbage => ((_settings.MaxSpaceAmp - 1) * _live).Truncate();

    private bool IsTriggered => _settings.MergeTrigger is { } trigger && IsBestDeadBy(trigger);

    public int Bytes(Entry entry) => (entry.Kind == EntryKind.Reference ? 0 : _fixedBytes) + entry.Length;

    /// <summary>Appends a record and returns its address. A tombstone is garbage from the start.</summary>
    public uint Append(long key, Entry entry, bool isCopy)
    {
        AppendLog log = isCopy ? _copies : _values;
        var segment = (ValueSegment?)log.Head ?? OpenSegment(log);
        int bytes = Bytes(entry);
        int live = entry.IsTombstone ? 0 : bytes;
        uint address = segment.FirstAddress + (uint)segment.Count;
        segment.Records[segment.Count] = new Record
        {
            Key = key,
            Entry = entry,
            Offset = (int)segment.Bytes,
        };
        segment.Count++;
        segment.LiveBytes += live;
        _live += new ScaledBytes(live);
        log.Append(bytes, CauseOf(entry, isCopy));
        _store.Context.Space.Add(bytes);
        if (segment.Size >= _segmentSize || segment.Count == _segmentRecords)
        {
            Seal(log);
        }

        AdvanceTail();
        return address;
    }

    public bool IsMutable(uint address)
    {
        (ValueSegment segment, int place) = Locate(address);
        return _tail is not null && _tail.IsMutable(segment, segment.Records[place].Offset);
    }

    /// <summary>
    /// Changes a record where it lies, if it is in the mutable tail and the new value is as long as the old.
    /// </summary>
    public bool TryOverwrite(uint address, Entry entry)
    {
        (ValueSegment segment, int place) = Locate(address);
        ref Record record = ref segment.Records[place];
        if (record.Entry.Length != entry.Length || !IsMutable(address))
        {
            return false;
        }

        record.Entry = entry;
        return true;
    }

    /// <summary>Puts a record that was just appended into the cache.</summary>
    public void Keep(uint address)
    {
        (ValueSegment segment, int place) = Locate(address);
        segment.Records[place].Frame = _store.Cache.Add(segment.Id + place, Bytes(segment.Records[place].Entry));
    }

    public bool IsInVictim(uint address) => Locate(address).Segment.State == SegmentState.Victim;

    /// <summary>Appends a copy of a record that GC has read, and returns the copy's address.</summary>
    public uint Move(uint address)
    {
        (ValueSegment segment, int place) = Locate(address);
        uint copy = Append(segment.Records[place].Key, segment.Records[place].Entry, isCopy: true);
        Kill(address);
        return copy;
    }

    /// <summary>Prefetches the records that the calls' entries point at. An entry may be out of date.</summary>
    public void Expect(ReadOnlySpan<UpcomingCall> calls)
    {
        foreach (UpcomingCall call in calls)
        {
            if (call.Found is { IsTombstone: false } address)
            {
                (ValueSegment segment, int place) = Locate(address.Tag);
                Prefetch.Item(segment.Records, place);
            }
        }
    }

    public Entry Read(uint address)
    {
        (ValueSegment segment, int place) = Locate(address);
        ref Record record = ref segment.Records[place];
        _store.Context.Steps.Trail?.Add(new Visit(^1, Array.IndexOf(InUse(), segment), "the index gives this address"));

        int bytes = Bytes(record.Entry);

        // A record that has not been written yet is still in the log's buffer.
        if (record.Offset + bytes > segment.Written)
        {
            return record.Entry;
        }

        bool usesCache = _tail is null && (_settings.CacheValues || record.Entry.Kind == EntryKind.Reference);
        if (usesCache)
        {
            _store.Fetch(ref record.Frame, segment.Id + place, segment.File, record.Offset, bytes);
        }
        else if (_tail is null || !_tail.Holds(segment, record.Offset))
        {
            _store.Context.Steps.Miss(bytes);
            segment.File.Read(record.Offset, bytes);
        }

        return record.Entry;
    }

    /// <summary>The index no longer points at this record.</summary>
    public void Kill(uint address)
    {
        (ValueSegment segment, int place) = Locate(address);
        ref Record record = ref segment.Records[place];
        int bytes = Bytes(record.Entry);
        int frame = record.Frame;

        // A negative frame marks the record as dead.
        record.Frame = ~frame;
        segment.LiveBytes -= bytes;
        _live -= new ScaledBytes(bytes);
        if (_store.Cache.Holds(frame, segment.Id + place))
        {
            _store.Cache.Remove(frame);
        }

        if (segment.State == SegmentState.Candidate)
        {
            _policy.RecordDied(segment);
        }

        if (segment.State is SegmentState.Candidate or SegmentState.InMerge)
        {
            _garbage += new ScaledBytes(bytes);
        }

        if (!_isCollectionDue && (Debt > 0 || IsTriggered))
        {
            _isCollectionDue = true;
            _store.Context.Background.Wake();
        }
    }

    /// <summary>Reserves the segment to collect next, if the log holds too much garbage.</summary>
    public ValueSegment? TakeVictim()
    {
        if (_merge.Count == 0 && IsTriggered)
        {
            QueueMerge();
        }

        _isCollectionDue = _merge.Count > 0 || Debt > 0;
        if (!_isCollectionDue)
        {
            return null;
        }

        bool isMerging = _merge.Count > 0;
        ValueSegment next = isMerging ? _merge.Peek() : (ValueSegment)_policy.Peek();
        if (!next.IsOnDevice)
        {
            return null;
        }

        return Reserve(isMerging ? _merge.Dequeue() : TakeCandidate());
    }

    /// <summary>Reserves the whole log if it holds too much garbage. Later records start a new one.</summary>
    public bool TakeAll(List<ValueSegment> victims)
    {
        _isCollectionDue = Debt > 0;
        if (!_isCollectionDue)
        {
            return false;
        }

        Seal(_values);
        Seal(_copies);
        while (_candidates > 0)
        {
            victims.Add(Reserve(TakeCandidate()));
        }

        return true;
    }

    public void Delete(ValueSegment segment)
    {
        Invariant.Require(segment.LiveBytes == 0, "a collected segment has no live records");
        _store.Context.Space.Add(-segment.Bytes);
        segment.Clear();
        segment.Count = 0;
        segment.State = SegmentState.Open;
        _spare.Push(segment);
    }

    public LevelShape Describe() =>
        new("log", _segments.Count - _spare.Count, _miniature.AtFullSize(_segments.Total(segment => segment.Size)));

    public PictureRow Draw() => new("log", [.. InUse().Select(Names)]);

    public static string[] Names(ValueSegment segment) => [.. segment.Records.Take(segment.Count).Select(Name)];

    public void CheckInvariants()
    {
        Invariant.Require(_live == _segments.Total(segment => segment.LiveSize), "the log counts its live bytes");
        ScaledBytes garbage = _segments
            .Where(segment => segment.State is SegmentState.Candidate or SegmentState.InMerge)
            .Total(segment => segment.DeadSize);
        Invariant.Require(_garbage == garbage, "the log counts its garbage");
    }

    private ValueSegment[] InUse() => [.. _segments.Where(segment => segment.Count > 0).OrderBy(DrawingOrder)];

    private static Cause CauseOf(Entry entry, bool isCopy)
    {
        if (isCopy)
        {
            return Cause.LogGc;
        }

        return entry.Kind == EntryKind.Reference ? Cause.Checkpoint : Cause.ValueLog;
    }

    private static string Name(Record record)
    {
        if (record.Frame < 0 || record.Entry.IsTombstone)
        {
            return PictureRow.Dead;
        }

        return record.Entry.Kind == EntryKind.Reference ? "node" : PictureRow.Name(record.Key);
    }

    // A segment that GC has not been offered yet has no seal order, and comes last.
    private long DrawingOrder(ValueSegment segment)
    {
        bool isInTail = _tail is not null && _tail.IsUnsettled(segment);
        return segment.IsSealed && !isInTail ? segment.SealOrder : long.MaxValue;
    }

    private void AdvanceTail()
    {
        if (_tail is null)
        {
            return;
        }

        _tail.Advance();
        while (_tail.TakeSettled() is { } settled)
        {
            Offer(settled);
            _store.Context.Background.Wake();
        }
    }

    private void QueueMerge()
    {
        double deadShare = Math.Min(_settings.MergeFrom, _settings.MergeTrigger!.Value);
        while (IsBestDeadBy(deadShare))
        {
            ValueSegment chosen = TakeCandidate();
            chosen.State = SegmentState.InMerge;
            _merge.Enqueue(chosen);
        }
    }

    private bool IsBestDeadBy(double share)
    {
        if (_candidates == 0)
        {
            return false;
        }

        ISealedSegment best = _policy.Peek();
        return best.Size - best.LiveSize >= share * best.Size;
    }

    private ValueSegment TakeCandidate()
    {
        _candidates--;
        return (ValueSegment)_policy.Take();
    }

    private void Seal(AppendLog log)
    {
        if (log.Head is not ValueSegment segment)
        {
            return;
        }

        log.Seal();
        if (_tail is null)
        {
            Offer(segment);
        }
        else
        {
            _tail.Add(segment);
        }
    }

    private void Offer(ValueSegment segment)
    {
        segment.State = SegmentState.Candidate;
        segment.SealOrder = _sealed++;
        _policy.Add(segment);
        _candidates++;
        _garbage += segment.DeadSize;
    }

    private ValueSegment Reserve(ValueSegment victim)
    {
        victim.State = SegmentState.Victim;
        _garbage -= victim.DeadSize;
        return victim;
    }

    private (ValueSegment Segment, int Place) Locate(uint address)
    {
        (uint segment, uint place) = Math.DivRem(address, (uint)_segmentRecords);
        return (_segments[(int)segment], (int)place);
    }

    private ValueSegment OpenSegment(AppendLog log)
    {
        if (!_spare.TryPop(out ValueSegment? segment))
        {
            uint firstAddress = checked((uint)((long)_segments.Count * _segmentRecords));
            segment = new ValueSegment(_store.Context.Files.Create(), firstAddress, _segmentRecords);
            _segments.Add(segment);
        }

        segment.Id = _store.Cache.NewIds();
        log.Open(segment);
        return segment;
    }
}
