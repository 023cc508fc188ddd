using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>Chooses LinkBench's operations, and their nodes and links, as its requester does.</summary>
internal sealed class LinkBenchWorkload : IWorkload
{
    // From LinkBench's ID2Chooser: the chance that the link aimed at was loaded.
    private const double AddExists = 0.05;
    private const double UpdateExists = 0.9;
    private const double GetExists = 0.5;

    // A multiget's size is geometric.
    private const double MultigetStops = 0.382;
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
        return new Operation(
            kind,
            _operations[kind]
                is not (
                    LinkOperation.GetLinksList
                    or LinkOperation.GetNode
                    or LinkOperation.CountLink
                    or LinkOperation.MultigetLink
                )
        );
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

    private long Draw(Zipf zipf, Permutation order) =>
        order.Forward(zipf.Next(_random, _graph.Ids * _graph.Context.Scale.Factor) / _graph.Context.Scale.Factor);

    // The range is fixed by what was loaded, so a hot node's list fills up and then stops growing.
    private long Place(long id, int type, double exists) =>
        _random.NextBelow(Math.Max(1, (long)Math.Ceiling(_graph.LoadedLinks(id, type) / exists)));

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
                RunOnLinks(
                    operation,
                    Draw(_links, _random.NextShare() < _settings.ByDegree ? _graph.ByDegree : _hotLinks),
                    (int)_random.NextBelow(Degrees.Types)
                );
                break;
        }
    }

    private void RunOnLinks(LinkOperation operation, long id, int type)
    {
        switch (operation)
        {
            case LinkOperation.GetLinksList:
                _graph.ListLinks(id, type, _settings.ListLimit);
                break;
            case LinkOperation.CountLink:
                _graph.CountLinks(id, type);
                break;
            case LinkOperation.AddLink or LinkOperation.UpdateLink:
                _graph.UpsertLink(
                    id,
                    type,
                    Place(id, type, operation == LinkOperation.AddLink ? AddExists : UpdateExists)
                );
                break;
            case LinkOperation.DeleteLink:
                _graph.HideLink(id, type, Place(id, type, UpdateExists));
                break;
            default:
                for (int i = 0; i == 0 || (i < LargestMultiget && _random.NextShare() >= MultigetStops); i++)
                {
                    _graph.GetLink(id, type, Place(id, type, GetExists));
                }

                break;
        }
    }
}
