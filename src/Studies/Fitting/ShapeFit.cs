using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Fitting;

/// <summary>The best values that were found for one shape, and what the scenario gives with them.</summary>
/// <param name="Values">An entry of the section <c>fitted</c>.</param>
/// <param name="Trial">Their run in full.</param>
internal sealed record ShapeFit(Node Values, Trial Trial)
{
    // The search has nearly always settled after this many drafts. Runs in full then take out the drafts' bias.
    private const int MostDrafts = 7;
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
            var sw = System.Diagnostics.Stopwatch.StartNew(); //DBG
            Trial trial = simulate(ValuesAt(next), isDraft);
            if (Environment.GetEnvironmentVariable("DBG") != null) Console.Error.WriteLine($"{ValuesAt(next)["shape"]!.Text,-12} {isDraft} {sw.Elapsed.TotalSeconds:0.0}s x{trial.Result.Case.Spec.Scale.Factor} [{string.Join(' ', next.Take(9).Select(x => x.ToString("0.00")))}] -> {string.Join(' ', trial.Checks.Take(9).Select(c => (c.Error ?? 0).ToString("+0%;-0%")))} {trial.ClueMisfit:0.0}"); //DBG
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
        for (int i = 1; i < MostInFull && !best.Trial.IsClose && search.Propose() is { } next; i++)
        {
            Step(next, isDraft: false);
        }

        return new ShapeFit(ValuesAt(best.Point), best.Trial);
    }
}
