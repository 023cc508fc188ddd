using IndexSim.Core;

namespace IndexSim.Workloads;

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

    /// <summary>In the order of <see cref="LinkBench.LinkOperation"/>.</summary>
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
