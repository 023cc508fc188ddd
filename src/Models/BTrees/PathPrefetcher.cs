using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Shared;

namespace IndexSim.Models.BTrees;

/// <summary>
/// Walks a batch of keys down a tree side by side, at no cost in the model. Each step is taken for all the keys before
/// the next, so their waits for the simulator's own memory overlap, and the real searches then find it cached.
/// </summary>
internal sealed class PathPrefetcher(PagedFile file)
{
    private Probe[] _probes = [];

    /// <summary>For each key, where its search ended on each level.</summary>
    public SearchHints Hints { get; } = new();

    /// <param name="calls">The keys. Those that the tree has are given their entries.</param>
    /// <param name="root">Where to start.</param>
    /// <param name="nodes">The tree's pages, by number.</param>
    /// <returns>Whether the tree has more than a root.</returns>
    public bool Walk(Span<UpcomingCall> calls, Node root, Node[] nodes)
    {
        if (root.Level == 0)
        {
            return false;
        }

        Hints.Begin(calls.Length, root.Level + 1);
        Arrays.Reserve(ref _probes, calls.Length);
        Span<Probe> probes = _probes.AsSpan(0, calls.Length);
        foreach (UpcomingCall call in calls)
        {
            probes[Hints.Add(call.Key)] = new Probe(call.Key, root.Page, root.Keys[0], root.Last);
        }

        for (int level = root.Level; level > 0; level--)
        {
            ChooseChildren(probes, nodes, level);
            FetchChildren(probes, nodes);
        }

        for (int i = 0; i < probes.Length; i++)
        {
            (long key, int page, long low, long high) = probes[i];
            Node leaf = nodes[page];
            int place = leaf.LowerBound(key, low, high);
            Hints[i][0] = place;
            calls[i].Found = leaf.HasAt(place, key) ? leaf.Entries[place] : null;
        }

        return true;
    }

    private void ChooseChildren(Span<Probe> probes, Node[] nodes, int level)
    {
        for (int i = 0; i < probes.Length; i++)
        {
            (long key, int page, long low, long high) = probes[i];
            Node node = nodes[page];
            int end = Math.Max(1, node.LowerBound(key + 1, low, high));
            int child = node.ChildAt(end - 1);
            Hints[i][level] = end;
            probes[i] = new Probe(key, child, node.Keys[end - 1], end < node.Count ? node.Keys[end] : high);
            Prefetch.Item(nodes, child);
            file.PrefetchState(child);
        }
    }

    private void FetchChildren(Span<Probe> probes, Node[] nodes)
    {
        foreach (ref Probe probe in probes)
        {
            Node.PrefetchHead(nodes[probe.Page]);
        }

        foreach (ref Probe probe in probes)
        {
            nodes[probe.Page].PrefetchAround(probe.Key, probe.Low, probe.High);
            file.PrefetchFrame(probe.Page);
        }
    }

    /// <summary>A key, the page that it has reached, and the range of that page's keys.</summary>
    private readonly record struct Probe(long Key, int Page, long Low, long High);
}
