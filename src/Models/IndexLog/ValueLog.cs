using IndexSim.Core;

namespace IndexSim.Models;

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
    private readonly long _segmentSize;
    private readonly int _segmentRecords;
    private readonly AppendLog _values;
    private readonly AppendLog _copies;
    private readonly List<ValueSegment> _segments = [];
    private readonly Stack<ValueSegment> _spare = new();

    // Sealed segments that no thread is collecting, and the bytes in them that are dead.
    private readonly SegmentQueue _candidates;

    // Segments chosen together by a trigger and not yet begun. Their dead bytes still count as garbage.
    private readonly Queue<ValueSegment> _merge = new();
    private readonly HybridTail? _tail;
    private long _garbage;
    private long _live;
    private bool _isCollectionDue;

    public ValueLog(Store store, IndexLogSettings settings, IndexSpec spec, Func<long> tailSize)
    {
        _store = store;
        _settings = settings;
        _fixedBytes = spec.KeySize + settings.RecordOverhead;
        _segmentSize = store.Context.Scale.Shrink(settings.SegmentSizeFor(store.Context.Data));
        _segmentRecords = (int)
            Size.Units(
                _segmentSize,
                Math.Min(
                    _fixedBytes + spec.ValueSize,
                    settings.Index == LogIndexKind.Trie ? settings.Pages.PageSize : int.MaxValue
                )
            );
        _values = new AppendLog(store, Cause.ValueLog);
        _copies = settings.SeparateGcHead ? new AppendLog(store, Cause.LogGc) : _values;
        _tail = settings.MutableShare is { } share ? new HybridTail(_values, tailSize, share) : null;
        _candidates = new SegmentQueue(settings.Gc);
        store.Add(this);
    }

    public double WriteRateLimit => Debt > (GarbageSlack * _live) + (2 * _segmentSize) ? 0 : double.PositiveInfinity;

    public long Debt => Math.Max(0, _garbage - (long)((_settings.MaxSpaceAmp - 1) * _live));

    public long WriteCycle => _segmentSize;

    public long BytesAppended => _values.Position + (_copies == _values ? 0 : _copies.Position);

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
        segment.Records[segment.Count++] = new Record
        {
            Key = key,
            Entry = entry,
            Offset = (int)segment.Bytes,
        };
        segment.LiveBytes += live;
        _live += live;
        log.Append(
            bytes,
            isCopy ? Cause.LogGc
                : entry.Kind == EntryKind.Reference ? Cause.Checkpoint
                : Cause.ValueLog
        );
        _store.Context.Space.Add(bytes);
        if (segment.Bytes >= _segmentSize || segment.Count == _segmentRecords)
        {
            Seal(log);
        }

        _tail?.Advance();
        while (_tail?.TakeSettled() is { } settled)
        {
            Offer(settled);
            _store.Context.Background.Wake();
        }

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
        bool fits = segment.Records[place].Entry.Length == entry.Length && IsMutable(address);
        segment.Records[place].Entry = fits ? entry : segment.Records[place].Entry;
        return fits;
    }

    /// <summary>Puts a record that was just appended into the cache.</summary>
    public void Keep(uint address)
    {
        (ValueSegment segment, int place) = Locate(address);
        segment.Records[place].Frame = _store.Cache.Add(segment.Id + place, Bytes(segment.Records[place].Entry));
    }

    public bool IsInVictim(uint address) => Locate(address).Segment.IsVictim;

    /// <summary>Appends a copy of a record that GC has read, and returns the copy's address.</summary>
    public uint Move(uint address)
    {
        (ValueSegment segment, int place) = Locate(address);
        uint copy = Append(segment.Records[place].Key, segment.Records[place].Entry, isCopy: true);
        Kill(address);
        return copy;
    }

    public Entry Read(uint address)
    {
        (ValueSegment segment, int place) = Locate(address);
        ref Record record = ref segment.Records[place];

        // A record that has not been written yet is still in the log's buffer.
        int bytes = Bytes(record.Entry);
        bool isWritten = record.Offset + bytes <= segment.Written;
        if (isWritten && _tail is null && (_settings.CacheValues || record.Entry.Kind == EntryKind.Reference))
        {
            _store.Fetch(ref record.Frame, segment.Id + place, segment.File, record.Offset, bytes);
        }
        else if (isWritten && _tail?.Holds(segment, record.Offset) != true)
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
        record.Frame = ~record.Frame;
        segment.LiveBytes -= bytes;
        _live -= bytes;
        if (_store.Cache.Holds(~record.Frame, segment.Id + place))
        {
            _store.Cache.Remove(~record.Frame);
        }

        _garbage += _candidates.Update(segment) || segment.QueuePlace == ValueSegment.InMerge ? bytes : 0;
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
            while (IsBestDeadBy(Math.Min(_settings.MergeFrom, _settings.MergeTrigger!.Value)))
            {
                ValueSegment chosen = _candidates.TakeBest();
                chosen.QueuePlace = ValueSegment.InMerge;
                _merge.Enqueue(chosen);
            }
        }

        _isCollectionDue = _merge.Count > 0 || Debt > 0;
        return !_isCollectionDue || !(_merge.Count > 0 ? _merge.Peek() : _candidates.Best).IsOnDevice
            ? null
            : Reserve(_merge.Count > 0 ? _merge.Dequeue() : _candidates.TakeBest());
    }

    /// <summary>Reserves the whole log if it holds too much garbage. Later records start a new one.</summary>
    public bool TakeAll(List<ValueSegment> victims)
    {
        _isCollectionDue = Debt > 0;
        if (_isCollectionDue)
        {
            Seal(_values);
            Seal(_copies);
            while (_candidates.Segments.Count > 0)
            {
                victims.Add(Reserve(_candidates.TakeBest()));
            }
        }

        return _isCollectionDue;
    }

    public void Delete(ValueSegment segment)
    {
        Invariant.Require(segment.LiveBytes == 0, "a collected segment has no live records");
        _store.Context.Space.Add(-segment.Bytes);
        segment.Clear();
        segment.Count = 0;
        segment.IsVictim = false;
        _spare.Push(segment);
    }

    public LevelShape Describe() =>
        new("log", _segments.Count - _spare.Count, _store.Context.Scale.Grow(_segments.Sum(segment => segment.Bytes)));

    public PictureRow Draw() =>
        new(
            "log",
            [
                .. _segments
                    .Where(segment => segment.Count > 0)
                    .OrderBy(segment =>
                        segment.IsSealed && _tail?.IsUnsettled(segment) != true ? segment.SealOrder : long.MaxValue
                    )
                    .Select(Names),
            ]
        );

    public static string[] Names(ValueSegment segment) =>
        [
            .. segment
                .Records.Take(segment.Count)
                .Select(record =>
                    record.Frame < 0 || record.Entry.IsTombstone ? PictureRow.Dead
                    : record.Entry.Kind == EntryKind.Reference ? "node"
                    : PictureRow.Name(record.Key)
                ),
        ];

    public void CheckInvariants()
    {
        Invariant.Require(_live == _segments.Sum(segment => segment.LiveBytes), "the log counts its live bytes");
        Invariant.Require(
            _garbage == _candidates.Segments.Concat(_merge).Sum(segment => segment.DeadBytes),
            "the log counts its garbage"
        );
    }

    private bool IsBestDeadBy(double share) =>
        _candidates.Segments.Count > 0 && _candidates.Best.DeadBytes >= share * _candidates.Best.Bytes;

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
        _candidates.Add(segment);
        _garbage += segment.DeadBytes;
    }

    private ValueSegment Reserve(ValueSegment victim)
    {
        victim.QueuePlace = -1;
        victim.IsVictim = true;
        _garbage -= victim.DeadBytes;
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
            segment = new ValueSegment(
                _store.Context.Files.Create(),
                checked((uint)((long)_segments.Count * _segmentRecords)),
                _segmentRecords
            );
            _segments.Add(segment);
        }

        segment.Id = _store.Cache.NewIds();
        log.Open(segment);
        return segment;
    }
}
