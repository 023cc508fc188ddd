using System.Globalization;

namespace IndexSim.Tests.Laws;

/// <summary>
/// Runs random scenarios, and checks the laws that every result must obey. docs/architecture.md says how to run more.
/// </summary>
public class LawTests
{
    public static TheoryData<int, int> Scenarios
    {
        get
        {
            int seed = FromEnvironment("INDEXSIM_LAWS_SEED") ?? 1;
            int count = FromEnvironment("INDEXSIM_LAWS_COUNT") ?? 60;
            return [.. Enumerable.Range(0, count).Select(number => (seed, number))];
        }
    }

    [Theory]
    [MemberData(nameof(Scenarios))]
    public void A_random_scenario_breaks_no_law(int seed, int number)
    {
        string scenario = RandomScenario.Draw(seed, number);
        List<string> broken = [];

        Exception? crash = Record.Exception(() =>
            broken.AddRange(
                Study
                    .Parse(scenario)
                    .Run(cancellation: TestContext.Current.CancellationToken)
                    .Results.SelectMany(Broken)
            )
        );

        Assert.True(crash is null && broken.Count == 0, $"{string.Join('\n', broken)}{crash}\n{scenario}");
    }

    [Theory]
    [InlineData("lifeYears", -1, nameof(FigureLaws.NoFigureIsNegativeOrNotANumber))]
    [InlineData("latencyP50", 9, nameof(FigureLaws.PercentilesRise))]
    [InlineData("utilisation.cpu", 0.995, nameof(FigureLaws.ClientsAreNotTheBottleneckWhileAResourceIsBusy))]
    [InlineData("latencyMean", 1e-9, nameof(RateLaws.LittlesLawHoldsInAClosedLoop))]
    [InlineData("bytesWrittenPerOp", 1e9, nameof(RateLaws.BandwidthIsWithinTheDatasheet))]
    public void A_wrong_figure_breaks_its_law(string metric, double value, string law)
    {
        CaseResult result = Sim.Run(
            "'data': { 'rows': 100 }, 'workload': { 'clients': 1 }, 'engines': 'raw', 'devices': 'cloud-volume', "
                + "'run': { 'warmup': 0, 'operations': 2000 }"
        );
        var metrics = new Dictionary<string, double>(result.Phase.Metrics) { [metric] = value };

        IEnumerable<string> broken = Broken(result with { Phase = result.Phase with { Metrics = metrics } });

        Assert.Empty(Broken(result));
        Assert.Contains(law, Assert.Single(broken));
    }

    private static IEnumerable<string> Broken(CaseResult result)
    {
        var figures = new FigureLaws(result);
        List<Func<IEnumerable<string>>> laws =
        [
            figures.NoFigureIsNegativeOrNotANumber,
            figures.AnAutomaticCapacityIsEnough,
            figures.WritesNeverStopForGood,
            figures.ACaseThatStopsSaysWhy,
            figures.PercentilesRise,
            figures.TheMeanLatencyIsAtMostTheLargest,
            figures.AShareIsAtMostOne,
            figures.AValueIsAtMostItsPeak,
            figures.APartIsAtMostItsWhole,
            figures.TheKindsOfOperationAddUpToAll,
            figures.FlashTakesAtLeastWhatItIsSent,
            figures.MemoryInUseFitsTheHost,
            figures.ClientsAreNotTheBottleneckWhileAResourceIsBusy,
        ];
        if (new RateLaws(result) is { IsLongEnough: true } rates)
        {
            laws.AddRange(
                rates.LittlesLawHoldsInAClosedLoop,
                rates.AnOpenLoopThatIsOkKeepsItsRate,
                rates.BandwidthIsWithinTheDatasheet,
                rates.ReadsAreWithinTheDatasheet
            );
        }

        return from law in laws
            from how in law()
            select $"{law.Method.Name}, in {result.Phase.Phase}: {how}";
    }

    private static int? FromEnvironment(string name) =>
        Environment.GetEnvironmentVariable(name) is { } text ? int.Parse(text, CultureInfo.InvariantCulture) : null;
}
