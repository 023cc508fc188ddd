using IndexSim.Core;
using IndexSim.Workloads.Keys;

namespace IndexSim.Workloads.LinkBench;

/// <summary>Chooses LinkBench's operations, and their nodes and links, as its requester does.</summary>
internal sealed class LinkBenchWorkload : IWorkload
{
    // The chance that an add aims at a link that was loaded, from LinkBench's ID2Chooser.
    private const double AddExists = 0.05;

    // The same for an update or a delete.
    private const double UpdateExists = 0.9;

    // The same for a get.
    private const double GetExists = 0.5;

    // A multiget's size is geometric: it stops after each link with this chance.
    private const double MultigetStops = 0.382;

    // A geometric size has no end, so it is cut here.
    private const int LargestMultiget = 128;

    private readonly LinkBenchSettings _settings;
    private readonly SocialGraph _graph;
    private readonly RandomStream _random;
    private readonly LinkOperation[] _operations;
    private readonly WeightedChoice _kinds;
    private readonly Permutation _hotLinks;
    private readonly Permutation _hotNodes;
    private readonly Zipf _links;
    private readonly Zipf _nodeReads;
    private readonly Zipf _nodeUpdates;

    public LinkBenchWorkload(LinkBenchSettings settings, SocialGraph graph, RandomStream random)
    {
        _settings = settings;
        _graph = graph;
        _random = random;
        double[] weights = settings.Mix.Weights();
        _operations = [.. Enum.GetValues<LinkOperation>().Where(operation => weights[(int)operation] > 0)];
        _kinds = new WeightedChoice(weights.Where(weight => weight > 0), random.Branch("kinds"));
        Kinds = [.. _operations.Select(operation => Names.Camel($"{operation}"))];
        _hotLinks = new Permutation(graph.Ids, new RandomStream(graph.Context.Seed, "hot links"));
        _hotNodes = new Permutation(graph.Ids, new RandomStream(graph.Context.Seed, "hot nodes"));
        _links = new Zipf(settings.LinkTheta);
        _nodeReads = new Zipf(settings.NodeReadTheta);
        _nodeUpdates = new Zipf(settings.NodeUpdateTheta);
    }

    public IReadOnlyList<string> Kinds { get; }

    public Operation Choose()
    {
        int kind = _kinds.Next();
        return new Operation(kind, Writes: !IsRead(_operations[kind]));
    }

    public void Apply(Operation operation, int client)
    {
        Run(_operations[operation.Kind]);
        if (operation.Writes)
        {
            _graph.Context.Store.Commit();
        }
    }

    public void Overwrite()
    {
        Run(_random.NextBelow(2) == 0 ? LinkOperation.UpdateLink : LinkOperation.UpdateNode);
        _graph.Context.Store.Commit();
    }

    private static bool IsRead(LinkOperation operation) =>
        operation
            is LinkOperation.GetLinksList
                or LinkOperation.GetNode
                or LinkOperation.CountLink
                or LinkOperation.MultigetLink;

    private long Draw(Zipf zipf, Permutation order)
    {
        long factor = _graph.Context.Scale.Factor;
        long rank = zipf.Next(_random, _graph.Ids * factor) / factor;
        return order.Forward(rank);
    }

    // The range is fixed by what was loaded, so a hot node's list fills up and then stops growing.
    private long Place(long id, int type, double exists)
    {
        long places = (long)Math.Ceiling(_graph.LoadedLinks(id, type) / exists);
        return _random.NextBelow(Math.Max(1, places));
    }

    private void Run(LinkOperation operation)
    {
        switch (operation)
        {
            case LinkOperation.GetNode:
                _graph.GetNode(Draw(_nodeReads, _hotNodes));
                break;
            case LinkOperation.UpdateNode:
                _graph.UpdateNode(Draw(_nodeUpdates, _hotNodes));
                break;
            case LinkOperation.AddNode:
                _graph.AddNode();
                break;
            case LinkOperation.DeleteNode:
                _graph.DeleteNode(_random.NextBelow(_graph.Ids));
                break;
            default:
                RunOnLinks(operation);
                break;
        }
    }

    private void RunOnLinks(LinkOperation operation)
    {
        Permutation order = _random.NextShare() < _settings.ByDegree ? _graph.ByDegree : _hotLinks;
        long id = Draw(_links, order);
        int type = (int)_random.NextBelow(Degrees.Types);
        switch (operation)
        {
            case LinkOperation.GetLinksList:
                _graph.ListLinks(id, type, _settings.ListLimit);
                break;
            case LinkOperation.CountLink:
                _graph.CountLinks(id, type);
                break;
            case LinkOperation.AddLink:
                _graph.UpsertLink(id, type, Place(id, type, AddExists));
                break;
            case LinkOperation.UpdateLink:
                _graph.UpsertLink(id, type, Place(id, type, UpdateExists));
                break;
            case LinkOperation.DeleteLink:
                _graph.HideLink(id, type, Place(id, type, UpdateExists));
                break;
            default:
                Multiget(id, type);
                break;
        }
    }

    private void Multiget(long id, int type)
    {
        int links = 0;
        do
        {
            _graph.GetLink(id, type, Place(id, type, GetExists));
            links++;
        } while (links < LargestMultiget && _random.NextShare() >= MultigetStops);
    }
}
