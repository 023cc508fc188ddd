using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Fitting;

/// <summary>The best values that were found for one shape, and what the scenario gives with them.</summary>
/// <param name="Values">An entry of the section <c>fitted</c>.</param>
/// <param name="Trial">Their run in full.</param>
internal sealed record ShapeFit(Node Values, Trial Trial)
{
    // The search has nearly always settled after this many drafts. Runs in full then take out the drafts' bias.
    private const int MostDrafts = 6;
    private const int MostInFull = 3;

    public string Name => Values["shape"]!.Text;

    /// <param name="unknowns">What may be moved.</param>
    /// <param name="start">A draft with all of them at their usual values.</param>
    /// <param name="simulate">Runs a set of values, as a draft or in full.</param>
    /// <param name="hasDrafts">Whether a draft differs from a run in full.</param>
    public static ShapeFit Find(ShapeUnknowns unknowns, Trial start, Func<Node, bool, Trial> simulate, bool hasDrafts)
    {
        Node ValuesAt(double[] point) => Node.From(unknowns.At(point), new Origin("fit"));
        var search = new Search(unknowns.All, start.Targets, start.Figures);
        (double[] Point, Trial Trial) best = (search.Point, start);
        void Step(double[] next, bool isDraft)
        {
            Trial trial = simulate(ValuesAt(next), isDraft);
            search.MoveTo(next, trial.Figures);
            best = trial.Rank.CompareTo(best.Trial.Rank) < 0 ? (next, trial) : best;
        }

        int drafts = hasDrafts ? MostDrafts : MostDrafts + MostInFull;
        for (int i = 0; i < drafts && search.Propose() is { } next; i++)
        {
            Step(next, isDraft: true);
        }

        best = (best.Point, simulate(ValuesAt(best.Point), false));
        search.Resume(best.Point, best.Trial.Figures);

        // The extremes only bound the range, so for them it is enough to hold.
        bool IsGoodEnough(Trial trial) => unknowns.Shape.IsExtreme ? trial.Holds : trial.IsClose;
        for (int i = 1; i < MostInFull && !IsGoodEnough(best.Trial) && search.Propose() is { } next; i++)
        {
            Step(next, isDraft: false);
        }

        return new ShapeFit(ValuesAt(best.Point), best.Trial);
    }
}
