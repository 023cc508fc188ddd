using IndexSim.Core;

namespace IndexSim.Studies.Fitting;

/// <summary>One set of values, simulated and held against every expected figure.</summary>
/// <param name="Checks">In the same order for every trial of a fit.</param>
internal sealed record Trial(IReadOnlyList<Check> Checks)
{
    public IReadOnlyList<Target> Targets { get; } = [.. Checks.Select(check => new Target(check.Expectation))];

    public IReadOnlyList<double?> Figures => [.. Checks.Select(check => check.Simulated)];

    public CaseResult Result => Checks[0].Result;

    public IEnumerable<(Check Check, Target Target)> Failures =>
        Checks.Zip(Targets).Where(one => one.Second.IsRequired && one.First.Outcome == Outcome.Failed);

    /// <summary>A system that cannot keep up with its arrivals is not the one that was observed to.</summary>
    public bool KeepsUp => Checks.All(check => check.Result.Phase.Status == Status.Ok);

    public bool Holds => KeepsUp && !Failures.Any();

    /// <summary>Whether each required figure is so near that another simulation would gain little.</summary>
    public bool IsClose => Holds && Excesses(required: true).All(excess => Math.Abs(excess) <= 1.6);

    /// <summary>The sum of the squared deviations of the clues.</summary>
    public double ClueMisfit => Excesses(required: false).Sum(excess => excess * excess);

    /// <summary>The least is the best.</summary>
    public (bool Fails, double Misfit) Rank =>
        (!Holds, ClueMisfit + Excesses(required: true).Sum(excess => excess * excess));

    public bool IsTooLow(Influence influence) =>
        Checks.Zip(Targets).Any(one => one.Second.Influence == influence && Excess(one.First, one.Second) < -1);

    public static double Excess(Check check, Target target) => target.Excess(target.Log(check.Simulated));

    private IEnumerable<double> Excesses(bool required) =>
        Checks
            .Zip(Targets)
            .Where(one => one.Second.IsRequired == required)
            .Select(one => Excess(one.First, one.Second));
}
