using IndexSim.Core;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html;
using IndexSim.Reports.Html.Charts;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Sizing;
using OxyPlot.Axes;

namespace IndexSim.Reports.Memos;

/// <summary>What to buy, for the first question of a sizing.</summary>
internal sealed class SizingMemo(StudyResult study, SizingQuestion question)
{
    private readonly SizingText _text = new(study, question);

    private double Years => question.Requirements.Period / Duration.Year;

    private string Period => Years == 1 ? "a year" : $"{Memo.Number(Years, decimals: 2)} years";

    public static Memo Of(StudyResult study) => new SizingMemo(study, SizingQuestion.Of(study)[0]).Write();

    private static string Price(Cost cost) =>
        cost.Devices is null
            ? $"{Memo.Number(cost.Total)} {cost.Currency} plus storage"
            : $"{Memo.Number(cost.Total)} {cost.Currency}";

    private static string Shortfall(Finding finding) =>
        (finding.Name, finding.Verdict) switch
        {
            (RequirementNames.Rate, Verdict.Fail) => "It cannot keep up with the traffic.",
            (RequirementNames.Rate, _) => "It may not keep up with the traffic.",
            (RequirementNames.Latency, Verdict.Fail) => "Its answers are too slow.",
            (RequirementNames.Latency, _) => "Its answers may be too slow.",
            (RequirementNames.Life, Verdict.Fail) =>
                $"Its drives wear out in about {Memo.Number(finding.Actual, decimals: 1)} years.",
            (RequirementNames.Life, _) => "Its drives may wear out too soon.",
            (RequirementNames.Memory, _) => "It runs out of memory.",
            (_, Verdict.Fail) => "Its storage is too small.",
            _ => "Its storage may be too small.",
        };

    private static string WhyNot(CaseResult result) =>
        result.Sizing!.Findings.MaxBy(finding => finding.Verdict) is { Verdict: not Verdict.Pass } worst
            ? Shortfall(worst)
            : "It would do, and costs no less.";

    private static string Room(Flip flip)
    {
        string then = flip.Fails switch
        {
            RequirementNames.Rate => "the system cannot keep up",
            RequirementNames.Latency => "answers are too slow",
            RequirementNames.Life => "the drives wear out too soon",
            RequirementNames.Memory => "memory runs out",
            _ => "the storage is too small",
        };
        string room = flip.Of switch
        {
            GrowthNames.WriteShare =>
                $"Writes can rise from {Figure.Percent(flip.Now)} to {Figure.Percent(flip.HoldsUpTo)} of all requests",
            GrowthNames.Rate =>
                $"There can be {Figure.Percent((flip.HoldsUpTo / flip.Now) - 1)} more traffic than is planned",
            _ => $"There can be {Figure.Percent((flip.HoldsUpTo / flip.Now) - 1)} more data than is planned",
        };
        return flip.Fails is null ? $"{room}, and it still holds." : $"{room}. Past that, {then}.";
    }

    private static char Letter(CaseResult[] others, CaseResult result) =>
        (char)('A' + Array.FindIndex(others, other => ReferenceEquals(other, result)));

    private Memo Write()
    {
        CaseResult subject = question.Recommended ?? _text.Nearest();
        CaseResult[] others = Alternatives(subject);
        Sheet alternatives = Columns.Table(
            others,
            new("Alternative", result => $"{Letter(others, result)}: {Option(result)}"),
            new(">Cost", result => Price(result.Sizing!.Cost)),
            new("Why not", WhyNot)
        );
        string[] assumptions =
        [
            string.Join(' ', [Demand.Growth(question.Requirements), .. Demand.Limits(question.Requirements)]),
            .. subject.Sizing!.Flips.Select(Room),
            "The prices are taken as given, and may not be those of a quote.",
        ];
        return new Memo(
            Lead(subject),
            [.. Reasons(subject)],
            Costs(subject, others),
            alternatives,
            assumptions,
            subject
        );
    }

    private string Lead(CaseResult subject)
    {
        Assessment sizing = subject.Sizing!;
        string cost = $"{Price(sizing.Cost)} over {Period}{SizingText.Itemised(sizing.Cost)}";
        if (!sizing.Recommended)
        {
            return $"Buy none of these yet: no option is sure to last for {Period}.";
        }

        if (sizing.Kept)
        {
            return sizing.Cost.Total > 0
                ? $"Keep the present system, at {cost}."
                : $"Keep the present system for {Period}, at no cost.";
        }

        return $"{(study.Study.Scenario.Purchase.Upgrade ? "Upgrade to" : "Buy")} {Option(subject)}, at {cost}.";
    }

    private IEnumerable<string> Reasons(CaseResult subject)
    {
        string options = Figure.Count(question.Candidates.Count, "option");
        yield return subject.Sizing!.Recommended
            ? $"Of the {options} tried, "
                + $"it is the cheapest that can serve {Memo.Number(question.Requirements.Rate)} requests a "
                + "second for that long."
            : $"Of the {options} tried, the nearest is {Option(subject)}, at {Price(subject.Sizing.Cost)}. "
                + $"{WhyNot(subject)}";
        if (subject.Sizing.Recommended && subject.Range?.FailsIn.Count > 0)
        {
            yield return "The measurements do not show which data is used most, "
                + "and in the worst case it would fall short.";
        }

        if (question.Title.Length > 0)
        {
            yield return $"This page is for {Memo.Name(question.Title)}.";
        }
    }

    // What is owned, the cheapest of all, the next one up that would do, and those that are nearest below in cost.
    private CaseResult[] Alternatives(CaseResult subject)
    {
        CaseResult[] all = [.. question.Candidates];
        int place = _text.Number(subject) - 1;
        IEnumerable<CaseResult> dearer = all[(place + 1)..].OrderBy(result => result.Sizing!.Verdict);
        IEnumerable<CaseResult> chosen =
        [
            .. all.Where(result => result.Sizing!.Kept && !ReferenceEquals(result, subject)),
            .. all[..place].Take(1),
            .. dearer.Take(1),
            .. all[..place].Skip(1).Reverse(),
            .. dearer.Skip(1),
        ];
        return [.. chosen.DistinctBy(_text.Number).Take(Memo.MostAlternatives).OrderBy(_text.Number)];
    }

    private string Option(CaseResult result) =>
        result.Sizing!.Kept
            ? "the present system"
            : $"{Labels.Shorten(_text.Hardware(result), 130)}, running {Labels.Shorten(result.Case.Engine, 30)}";

    private Chart? Costs(CaseResult subject, CaseResult[] others)
    {
        CaseResult[] shown = [.. others.Append(subject).OrderBy(_text.Number)];
        double most = shown.Max(result => result.Sizing!.Cost.Total);
        string Row(CaseResult result) =>
            !ReferenceEquals(result, subject) ? $"{Letter(others, result)}"
            : subject.Sizing!.Recommended ? "Chosen"
            : "Nearest";
        static string Note(CaseResult result) =>
            result.Sizing!.Verdict switch
            {
                Verdict.Pass => "will do",
                Verdict.Close => "uncertain",
                _ => "falls short",
            };

        var money = Dimension.Count(subject.Sizing!.Cost.Currency);
        var costs = new RowSeries("Cost", money, [.. shown.Select(result => (double?)result.Sizing!.Cost.Total)]);
        Axis axis = Plot.Linear(AxisPosition.Bottom, "Cost", money, most);
        return most > 0
            ? RowChart.Noted($"Cost over {Period}", [.. shown.Select(Row)], costs, shown.Select(Note), axis)
            : null;
    }
}
