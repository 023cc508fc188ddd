using IndexSim.Core;
using IndexSim.Workloads.LinkBench;

namespace IndexSim.Workloads;

/// <summary>
/// Facebook's LinkBench (Armstrong et al., 2013), with the defaults of its FBWorkload.properties. <c>data.rows</c>
/// counts nodes. Paging back through a list's history, 0.3% of list reads, is left out.
/// </summary>
[Component("linkbench", "Facebook's social graph: three tables, a covering index, ten operations")]
public sealed record LinkBenchSettings : WorkloadSettings
{
    public LinkBenchSettings() => Clients = 100;

    [Setting("The weight of each operation.")]
    public LinkBenchMix Mix { get; init; } =
        new()
        {
            GetLinksList = 50.7119,
            GetNode = 12.9327,
            AddLink = 8.9887,
            UpdateLink = 8.0122,
            UpdateNode = 7.3664,
            CountLink = 4.8864,
            DeleteLink = 2.9908,
            AddNode = 2.5733,
            DeleteNode = 1.0116,
            MultigetLink = 0.5261,
        };

    [Setting("The Zipf exponent of link reads and writes, which share their hot nodes.", Unit.Number, Max = 10)]
    public double LinkTheta { get; init; } = 0.8;

    [Setting("The Zipf exponent of node reads.", Unit.Number, Max = 10)]
    public double NodeReadTheta { get; init; } = 0.625;

    [Setting("The Zipf exponent of node updates.", Unit.Number, Max = 10)]
    public double NodeUpdateTheta { get; init; } = 0.606;

    [Setting("The share of link operations that favour nodes with many links.", Unit.Share)]
    public double ByDegree { get; init; } = 0.005;

    [Setting("The most links that a list returns.", Min = 1, Max = 1_000_000)]
    public int ListLimit { get; init; } = 10_000;

    [Setting("The median of a link's log-normal payload, which is cut at 255 B.", Unit.Bytes, Min = 1, Max = 255)]
    public int LinkPayload { get; init; } = 8;

    [Setting(
        "The median of a node's log-normal payload, which is cut at 1 MiB.",
        Unit.Bytes,
        Min = 1,
        Max = 16 * Size.KiB
    )]
    public int NodePayload { get; init; } = 128;

    [Setting(
        "The share of ids, times and versions that a codec leaves. Assumed. Links' payloads leave 30%, and nodes' 60%.",
        Unit.Share,
        Min = 0.01
    )]
    public double ColumnsCompressTo { get; init; } = 0.5;

    // The mean of a log-normal whose sigma is 1 is its median times the square root of e.
    internal int MeanLinkPayload =>
        (int)Math.Round(Math.Min(SocialGraph.LargestLinkPayload, LinkPayload * Math.Sqrt(Math.E)));

    internal int MeanNodePayload => (int)Math.Round(NodePayload * Math.Sqrt(Math.E));

    public override WorkloadProfile Profile()
    {
        // A new link is about a fifth of what a node brings with it.
        const int InsertsPerRow = 5;

        // A list returns about this many rows.
        const int RowsPerList = 8;

        // A link's write also changes its index entries and its count, which is assumed to take this many more calls.
        const int ExtraCallsPerLinkWrite = 4;

        double total = Mix.Weights().Sum();
        double linkWrites = (Mix.AddLink + Mix.UpdateLink + Mix.DeleteLink) / total;
        return new WorkloadProfile(
            Overwrites: (Mix.UpdateLink + Mix.DeleteLink + Mix.UpdateNode) / total,
            Inserts: (Mix.AddNode + Mix.AddLink) / total / InsertsPerRow,
            Deletes: Mix.DeleteNode / total,
            RowsScanned: RowsPerList * Mix.GetLinksList / total
        )
        {
            Calls = 1 + (ExtraCallsPerLinkWrite * linkWrites),
        };
    }

    public override DataSettings Describe(DataSettings data)
    {
        // With two types of link, about this many counts go with a node.
        const double Counts = 0.8;

        // Each link is in its table and in the covering index.
        const double LinkEntries = 2 * Degrees.MeanLinks;

        double link = SocialGraph.LinkColumns + MeanLinkPayload;
        double node = SocialGraph.NodeColumns + MeanNodePayload;
        double bytes = node + (LinkEntries * link) + (Counts * SocialGraph.CountColumns);
        double entries = 1 + LinkEntries + Counts;
        return data with
        {
            KeySize = SocialGraph.LinkKey,
            ValueSize = (int)link - SocialGraph.LinkKey,
            PerRow = (bytes, entries),
        };
    }

    public override string Schema() =>
        FormattableString.Invariant($"linkbench {LinkPayload} {NodePayload} {ColumnsCompressTo}");

    public override IEnumerable<SettingProblem> Check()
    {
        if (Mix.Weights().Sum() > 0)
        {
            return [];
        }

        return [new(nameof(Mix), "The mix has no operations. Give one a weight, as in { \"getNode\": 1 }.")];
    }

    public override IDataset OpenDataset(DatasetContext context) => new SocialGraph(this, context);

    public override IWorkload Start(IDataset dataset, RandomStream random, long operations) =>
        new LinkBenchWorkload(this, (SocialGraph)dataset, random);
}
