using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Scenarios;

/// <summary>
/// Keeps a sweep from undoing <c>--set</c>. It rewrites the sweep itself, so that the resolved scenario needs no memory
/// of the command line.
/// </summary>
internal sealed class SweepPrecedence(Overrides overrides)
{
    /// <summary>
    /// An axis that only sets what <c>--set</c> does is dropped. If one sets more, as <c>workload</c> does beside
    /// <c>workload.clients</c>, the value is set again after it, by a last axis that has that one value.
    /// </summary>
    public Node Protect(Node root, string path, Node value)
    {
        if (root["sweep"] is not { IsObject: true } sweep)
        {
            return root;
        }

        IReadOnlyList<Place> given = overrides.Places(root, path);
        bool IsGiven(Place swept) => given.Any(place => place.Gives(swept, value));
        bool IsUndoneBy(Place swept) => IsGiven(swept) || given.Any(swept.Holds);

        List<(string Key, Node Value)> kept = [];
        bool isUndone = false;
        foreach ((string axis, Node values) in sweep.Members)
        {
            IReadOnlyList<Place> swept = overrides.Places(root, axis);
            bool isReplaced = swept.Count > 0 && swept.All(IsGiven);
            if (isReplaced && values.Origin.Source != Overrides.SweepFlag)
            {
                continue;
            }

            kept.Add((axis, values));
            isUndone |= !isReplaced && swept.Any(IsUndoneBy);
        }

        Node rest = sweep with { Members = kept };
        if (isUndone && rest[path] is null)
        {
            rest = rest.With(path, Node.List([value], value.Origin));
        }

        bool isUsedUp = sweep.Members.Count > 0 && rest.Members.Count == 0;
        return isUsedUp ? root.Without("sweep") : root.With("sweep", rest);
    }
}
