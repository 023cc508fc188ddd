using IndexSim.Core;
using IndexSim.Workloads.Keys;

namespace IndexSim.Workloads.LinkBench;

/// <summary>
/// LinkBench's tables. A link's key is (type, id1, id2), and its covering index's is (id1, type, visibility, time),
/// newest first. A link's tag is the last two of those, so reading it is enough to delete its old index entry.
/// </summary>
internal sealed class SocialGraph : IDataset
{
    /// <summary>A link's bytes beside its payload, in the schema that the published runs used.</summary>
    public const int LinkColumns = 45;

    /// <summary>A count's bytes in that schema.</summary>
    public const int CountColumns = 40;

    /// <summary>A node's bytes beside its payload in that schema.</summary>
    public const int NodeColumns = 24;

    /// <summary>A link's key is a type and two ids, of 8 bytes each.</summary>
    public const int LinkKey = 24;

    /// <summary>A link's log-normal payload is cut at this size.</summary>
    public const int LargestLinkPayload = 255;

    // A node's log-normal payload is cut at this size.
    private const int LargestNodePayload = Size.MiB;

    // A count's key is an id and a type.
    private const int CountKey = 16;

    // A node's key is its id.
    private const int NodeKey = 8;

    // The share of a link's payload that a codec is taken to leave.
    private const double LinkPayloadCompressesTo = 0.3;

    // The same for a node's payload.
    private const double NodePayloadCompressesTo = 0.6;

    // A stamp falls as time passes. This is its top bit, so that a hidden link sorts after every visible one.
    private const uint Hidden = 1u << 31;

    // Loaded links take the oldest times. There are more of them than any node has links.
    private const uint LoadTimes = 1 << 20;

    // It is odd, so multiplying by it shuffles the load times without repeating one.
    private const uint TimeShuffle = 648_391;

    private readonly IStore _store;
    private readonly Steps _steps;
    private readonly ChargedIndex _links;
    private readonly ChargedIndex _lists;
    private readonly ChargedIndex _counts;
    private readonly ChargedIndex _nodes;
    private readonly ValueSizes _linkPayloads;
    private readonly ValueSizes _nodePayloads;
    private readonly bool _startsEmpty;
    private uint _now = LoadTimes;
    private long _linkCount;
    private long _countCount;
    private long _loaded;

    public SocialGraph(LinkBenchSettings settings, DatasetContext context)
    {
        _store = context.Store;
        _steps = context.Steps;
        Context = context;
        Ids = context.Scale.Shrink(context.Data.Rows);
        _startsEmpty = context.Data.LoadOrder == LoadOrder.None;
        ByDegree = new Permutation(Ids, new RandomStream(context.Seed, "degrees"));
        _linkPayloads = Payloads(settings.MeanLinkPayload, LargestLinkPayload, context.Seed);
        _nodePayloads = Payloads(settings.MeanNodePayload, LargestNodePayload, context.Seed);

        double columnsShare = settings.ColumnsCompressTo;
        var link = new RowShape(
            LinkColumns,
            columnsShare,
            settings.MeanLinkPayload,
            LinkPayloadCompressesTo,
            LargestLinkPayload
        );
        var count = new RowShape(CountColumns, columnsShare, MeanPayload: 0, PayloadCompressesTo: 1, LargestPayload: 0);
        var node = new RowShape(
            NodeColumns,
            columnsShare,
            settings.MeanNodePayload,
            NodePayloadCompressesTo,
            LargestNodePayload
        );
        _links = Open(link.Spec("link", LinkKey, () => _linkCount));
        _lists = Open(link.Spec("link index", LinkColumns, () => _linkCount, primaryKeySize: LinkKey));
        _counts = Open(count.Spec("count", CountKey, () => _countCount));
        _nodes = Open(node.Spec("node", NodeKey, () => LiveRows) with { IsCompressible = false });
        Indexes = [_links.Index, _lists.Index, _counts.Index, _nodes.Index];
    }

    public DatasetContext Context { get; }

    /// <summary>The ids that have links, and that operations choose among.</summary>
    public long Ids { get; }

    /// <summary>Gives the id at each rank of degree.</summary>
    public Permutation ByDegree { get; }

    public IReadOnlyList<IIndex> Indexes { get; }

    public long LiveRows { get; private set; }

    public long LiveBytes { get; private set; }

    /// <summary>The links that were loaded for a node and type.</summary>
    public int LoadedLinks(long id, int type)
    {
        int degree = Degrees.Of(ByDegree.Backward(id), Ids);
        return Degrees.OfType(degree, type);
    }

    public bool LoadNext()
    {
        if (_startsEmpty || _loaded == Ids)
        {
            return false;
        }

        long id = _loaded;
        AddNode();
        for (int type = 0; type < Degrees.Types; type++)
        {
            LoadLinks(id, type);
        }

        return true;
    }

    public void GetNode(long id) => Read(_nodes, Key.At(id), NodeKey);

    public void AddNode()
    {
        var entry = new Entry(NodeColumns - NodeKey + _nodePayloads.Next(), 0);
        _nodes.Insert(Key.At(_loaded), entry);
        _loaded++;
        LiveRows++;
        Wrote(NodeKey, null, entry);
    }

    public void UpdateNode(long id)
    {
        if (_nodes.Get(Key.At(id), out Entry old))
        {
            var entry = new Entry(NodeColumns - NodeKey + _nodePayloads.Next(), old.Tag + 1);
            _nodes.Put(Key.At(id), entry);
            Wrote(NodeKey, old, entry);
        }
    }

    public void DeleteNode(long id)
    {
        if (_nodes.Get(Key.At(id), out Entry old))
        {
            _nodes.Delete(Key.At(id));
            LiveRows--;
            LiveBytes = LiveBytes - NodeKey - old.Length;
            _steps.Count(Counter.BytesPut, NodeKey);
            _store.LogRow(NodeKey + old.Length);
        }
    }

    public void GetLink(long id, int type, long place) => Read(_links, LinkAt(id, type, place), LinkKey);

    public void CountLinks(long id, int type) => Read(_counts, ListAt(id, type), CountKey);

    public void ListLinks(long id, int type, int limit)
    {
        long first = ListAt(id, type);
        long last = first + Hidden - 1;
        _lists.SeekInPrefix(first, first, last);
        for (int i = 0; i < limit; i++)
        {
            if (!_lists.Next(out long key, out Entry entry) || key > last)
            {
                break;
            }

            _steps.Count(Counter.BytesReturned, LinkColumns + entry.Length);
        }
    }

    public void UpsertLink(long id, int type, long place)
    {
        Entry? old = _links.Get(LinkAt(id, type, place), out Entry found) ? found : null;
        WriteLink(id, type, place, old, StampAt(_now), _linkPayloads.Next());
        _now++;
        bool wasVisible = old is { Tag: < Hidden };
        if (!wasVisible)
        {
            ChangeCount(id, type);
        }
    }

    public void HideLink(long id, int type, long place)
    {
        if (_links.Get(LinkAt(id, type, place), out Entry old) && old.Tag < Hidden)
        {
            int payload = old.Length - (LinkColumns - LinkKey);
            WriteLink(id, type, place, old, old.Tag | Hidden, payload);
            ChangeCount(id, type);
        }
    }

    private static ValueSizes Payloads(int mean, int largest, long seed)
    {
        var sizes = new DataSettings
        {
            ValueSize = mean,
            MaxValueSize = largest,
            ValueDistribution = ValueDistribution.LogNormal,
        };
        return new ValueSizes(sizes, seed + mean);
    }

    private static uint StampAt(uint time) => Hidden - 1 - time;

    private static long ListAt(long id, int type) => Key.At((id * Degrees.Types) + type);

    private ChargedIndex Open(IndexSpec spec) => new(_store, spec, _steps);

    private long LinkAt(long id, int type, long place) => Key.At((type * Ids) + id, place);

    private void LoadLinks(long id, int type)
    {
        int links = LoadedLinks(id, type);
        for (uint place = 0; place < links; place++)
        {
            uint time = (place + (uint)id) * TimeShuffle % LoadTimes;
            WriteLink(id, type, place, old: null, StampAt(time), _linkPayloads.Next());
        }

        if (links > 0)
        {
            WriteCount(id, type, old: null);
        }
    }

    private void Read(ChargedIndex index, long key, int keySize)
    {
        if (index.Get(key, out Entry entry))
        {
            _steps.Count(Counter.BytesReturned, keySize + entry.Length);
        }
    }

    private void WriteLink(long id, int type, long place, Entry? old, uint stamp, int payload)
    {
        var entry = new Entry(LinkColumns - LinkKey + payload, stamp);
        _links.Put(LinkAt(id, type, place), entry);
        if (old is { } before)
        {
            _lists.Delete(ListAt(id, type) + before.Tag);
        }

        _lists.Put(ListAt(id, type) + stamp, new Entry(payload, 0));
        if (old is null)
        {
            _linkCount++;
        }

        Wrote(LinkKey, old, entry);
    }

    // This is a statement of its own, which makes the operation a transaction of two.
    private void ChangeCount(long id, int type)
    {
        _steps.Statements(1);
        _steps.BracketTransaction();
        Entry? old = _counts.Get(ListAt(id, type), out Entry found) ? found : null;
        WriteCount(id, type, old);
    }

    private void WriteCount(long id, int type, Entry? old)
    {
        var entry = new Entry(CountColumns - CountKey, (old?.Tag ?? 0) + 1);
        _counts.Put(ListAt(id, type), entry);
        if (old is null)
        {
            _countCount++;
        }

        Wrote(CountKey, old, entry);
    }

    private void Wrote(int keySize, Entry? old, Entry entry)
    {
        int before = old is null ? 0 : keySize + old.Value.Length;
        int after = keySize + entry.Length;
        LiveBytes += after - before;
        _steps.Count(Counter.BytesPut, after);
        _store.LogRow(before + after);
    }

    /// <summary>A row's bytes in fixed columns and in payload, and the share of each that a codec leaves.</summary>
    private readonly record struct RowShape(
        int Columns,
        double ColumnsCompressTo,
        int MeanPayload,
        double PayloadCompressesTo,
        int LargestPayload
    )
    {
        public IndexSpec Spec(string name, int keySize, Func<long> rows, int primaryKeySize = 0)
        {
            int valueColumns = Columns - keySize;
            double compressed = (Columns * ColumnsCompressTo) + (MeanPayload * PayloadCompressesTo);
            return new IndexSpec(name, keySize, valueColumns + MeanPayload, rows, primaryKeySize)
            {
                LargestValue = valueColumns + LargestPayload,
                CompressesTo = compressed / (Columns + MeanPayload),
                IsLoadedWithRows = true,
                Family = name,
            };
        }
    }
}
