using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>
/// LinkBench's tables. A link's key is (type, id1, id2), and its covering index's is (id1, type, visibility, time),
/// newest first. A link's tag is the last two of those, so reading it is enough to delete its old index entry.
/// </summary>
internal sealed class SocialGraph : IDataset
{
    // Bytes beside the payload, in the schema that the published runs used.
    public const int LinkColumns = 45;
    public const int CountColumns = 40;
    public const int NodeColumns = 24;

    private const int LinkKey = 24;
    private const int CountKey = 16;
    private const int NodeKey = 8;
    private const double LinkPayloadCompressesTo = 0.3;
    private const double NodePayloadCompressesTo = 0.6;

    // A stamp falls as time passes, and a hidden link's sorts after every visible one. Loaded links take the oldest
    // times.
    private const uint Hidden = 1u << 31;
    private const uint LoadTimes = 1 << 20;

    private readonly IStore _store;
    private readonly Steps _steps;
    private readonly IIndex _links;
    private readonly IIndex _lists;
    private readonly IIndex _counts;
    private readonly IIndex _nodes;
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
        ValueSizes Payloads(int mean, int largest) =>
            new(
                new DataSettings
                {
                    ValueSize = mean,
                    MaxValueSize = largest,
                    ValueDistribution = ValueDistribution.LogNormal,
                },
                context.Seed + mean
            );
        int link = settings.MeanLinkPayload;
        int node = settings.MeanNodePayload;
        _linkPayloads = Payloads(link, 255);
        _nodePayloads = Payloads(node, Size.MiB);
        IndexSpec Spec(
            string name,
            int key,
            int columns,
            int payload,
            double payloadShare,
            int largest,
            Func<long> rows,
            int primaryKey = 0
        ) =>
            new(name, key, columns - key + payload, rows, primaryKey)
            {
                LargestValue = columns - key + largest,
                CompressesTo =
                    ((columns * settings.ColumnsCompressTo) + (payload * payloadShare)) / (columns + payload),
                IsLoadedWithRows = true,
                Family = name,
            };

        _links = _store.Open(Spec("link", LinkKey, LinkColumns, link, LinkPayloadCompressesTo, 255, () => _linkCount));
        _lists = _store.Open(
            Spec("link index", LinkColumns, LinkColumns, link, LinkPayloadCompressesTo, 255, () => _linkCount, LinkKey)
        );
        _counts = _store.Open(Spec("count", CountKey, CountColumns, 0, 1, 0, () => _countCount));
        _nodes = _store.Open(
            Spec("node", NodeKey, NodeColumns, node, NodePayloadCompressesTo, Size.MiB, () => LiveRows) with
            {
                IsCompressible = false,
            }
        );
        Indexes = [_links, _lists, _counts, _nodes];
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
    public int LoadedLinks(long id, int type) => Degrees.OfType(Degrees.Of(ByDegree.Backward(id), Ids), type);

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
            int links = LoadedLinks(id, type);
            for (uint place = 0; place < links; place++)
            {
                // An odd multiplier shuffles the times without repeating one.
                WriteLink(
                    id,
                    type,
                    place,
                    null,
                    Hidden - 1 - ((place + (uint)id) * 648_391 % LoadTimes),
                    _linkPayloads.Next()
                );
            }

            if (links > 0)
            {
                WriteCount(id, type, null);
            }
        }

        return true;
    }

    public void GetNode(long id) => Read(_nodes, Key.At(id), NodeKey);

    public void AddNode()
    {
        var entry = new Entry(NodeColumns - NodeKey + _nodePayloads.Next(), 0);
        _nodes.Insert(Key.At(_loaded++), entry);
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
        for (int i = 0; i < limit && _lists.Next(out long key, out Entry entry) && key <= last; i++)
        {
            _steps.Count(Counter.BytesReturned, LinkColumns + entry.Length);
        }
    }

    public void UpsertLink(long id, int type, long place)
    {
        Entry? old = _links.Get(LinkAt(id, type, place), out Entry found) ? found : null;
        WriteLink(id, type, place, old, Hidden - 1 - _now++, _linkPayloads.Next());
        if (old is not { Tag: < Hidden })
        {
            ChangeCount(id, type);
        }
    }

    public void HideLink(long id, int type, long place)
    {
        if (_links.Get(LinkAt(id, type, place), out Entry old) && old.Tag < Hidden)
        {
            WriteLink(id, type, place, old, old.Tag | Hidden, old.Length - (LinkColumns - LinkKey));
            ChangeCount(id, type);
        }
    }

    private static long ListAt(long id, int type) => Key.At((id * Degrees.Types) + type);

    private long LinkAt(long id, int type, long place) => Key.At((type * Ids) + id, place);

    private void Read(IIndex index, long key, int keySize) =>
        _steps.Count(Counter.BytesReturned, index.Get(key, out Entry entry) ? keySize + entry.Length : 0);

    private void WriteLink(long id, int type, long place, Entry? old, uint stamp, int payload)
    {
        var entry = new Entry(LinkColumns - LinkKey + payload, stamp);
        _links.Put(LinkAt(id, type, place), entry);
        if (old is { } before)
        {
            _lists.Delete(ListAt(id, type) + before.Tag);
        }

        _lists.Put(ListAt(id, type) + stamp, new Entry(payload, 0));
        _linkCount += old is null ? 1 : 0;
        Wrote(LinkKey, old, entry);
    }

    // A statement of its own.
    private void ChangeCount(long id, int type)
    {
        _steps.Compute(_steps.Cpu.Operation.Nanoseconds);
        WriteCount(id, type, _counts.Get(ListAt(id, type), out Entry found) ? found : null);
    }

    private void WriteCount(long id, int type, Entry? old)
    {
        var entry = new Entry(CountColumns - CountKey, (old?.Tag ?? 0) + 1);
        _counts.Put(ListAt(id, type), entry);
        _countCount += old is null ? 1 : 0;
        Wrote(CountKey, old, entry);
    }

    private void Wrote(int keySize, Entry? old, Entry entry)
    {
        int before = keySize + old?.Length ?? 0;
        int after = keySize + entry.Length;
        LiveBytes += after - before;
        _steps.Count(Counter.BytesPut, after);
        _store.LogRow(before + after);
    }
}
