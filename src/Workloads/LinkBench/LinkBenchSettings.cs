using IndexSim.Core;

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
    internal int MeanLinkPayload => (int)Math.Round(Math.Min(255, LinkPayload * Math.Sqrt(Math.E)));

    internal int MeanNodePayload => (int)Math.Round(NodePayload * Math.Sqrt(Math.E));

    public override WorkloadProfile Profile()
    {
        // A new link is about a fifth of what a node brings with it, and a list returns about eight rows.
        double total = Mix.Weights().Sum();
        double linkWrites = (Mix.AddLink + Mix.UpdateLink + Mix.DeleteLink) / total;
        double overwrites = (Mix.UpdateLink + Mix.DeleteLink + Mix.UpdateNode) / total;
        return new WorkloadProfile(
            overwrites,
            (Mix.AddNode + Mix.AddLink) / total / 5,
            Mix.DeleteNode / total,
            8 * Mix.GetLinksList / total
        )
        {
            Calls = 1 + (4 * linkWrites),
        };
    }

    public override DataSettings Describe(DataSettings data)
    {
        // With two types of link, about this many counts go with a node.
        const double Counts = 0.8;
        double link = SocialGraph.LinkColumns + MeanLinkPayload;
        double node = SocialGraph.NodeColumns + MeanNodePayload;
        double bytes = node + (2 * Degrees.MeanLinks * link) + (Counts * SocialGraph.CountColumns);
        double entries = 1 + (2 * Degrees.MeanLinks) + Counts;
        return data with { KeySize = 24, ValueSize = (int)link - 24, PerRow = (bytes, entries) };
    }

    public override string Schema() =>
        FormattableString.Invariant($"linkbench {LinkPayload} {NodePayload} {ColumnsCompressTo}");

    public override IEnumerable<SettingProblem> Check() =>
        Mix.Weights().Sum() > 0
            ? []
            : [new(nameof(Mix), "The mix has no operations. Give one a weight, as in { \"getNode\": 1 }.")];

    public override IDataset OpenDataset(DatasetContext context) => new SocialGraph(this, context);

    public override IWorkload Start(IDataset dataset, RandomStream random, long operations) =>
        new LinkBenchWorkload(this, (SocialGraph)dataset, random);
}

public sealed record LinkBenchMix
{
    [Setting("Scan a node's visible links of one type in the covering index, newest first.", Unit.Number)]
    public double GetLinksList { get; init; }

    [Setting("Read a node.", Unit.Number)]
    public double GetNode { get; init; }

    [Setting("Insert or update a link that is aimed to exist 5% of the time, and its count.", Unit.Number)]
    public double AddLink { get; init; }

    [Setting("The same, aimed to exist 90% of the time.", Unit.Number)]
    public double UpdateLink { get; init; }

    [Setting("Rewrite a node.", Unit.Number)]
    public double UpdateNode { get; init; }

    [Setting("Read a count.", Unit.Number)]
    public double CountLink { get; init; }

    [Setting("Hide a link, and lower its count.", Unit.Number)]
    public double DeleteLink { get; init; }

    [Setting("Append a node.", Unit.Number)]
    public double AddNode { get; init; }

    [Setting("Delete a node.", Unit.Number)]
    public double DeleteNode { get; init; }

    [Setting("Read a few links of one node, half of which exist.", Unit.Number)]
    public double MultigetLink { get; init; }

    /// <summary>In the order of <see cref="LinkOperation"/>.</summary>
    internal double[] Weights() =>
        [
            GetLinksList,
            GetNode,
            AddLink,
            UpdateLink,
            UpdateNode,
            CountLink,
            DeleteLink,
            AddNode,
            DeleteNode,
            MultigetLink,
        ];
}

internal enum LinkOperation
{
    GetLinksList,
    GetNode,
    AddLink,
    UpdateLink,
    UpdateNode,
    CountLink,
    DeleteLink,
    AddNode,
    DeleteNode,
    MultigetLink,
}
