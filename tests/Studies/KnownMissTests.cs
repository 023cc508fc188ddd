namespace IndexSim.Tests;

/// <summary>A known miss with a band excuses only a figure that still misses, and lies where it did.</summary>
public class KnownMissTests
{
    // The raw engine reads once for each get.
    private const string OneReadAnOperation =
        "'data': { 'rows': 100 }, 'workload': { 'mix': { 'get': 1 } }, 'engines': 'raw', 'run': { 'operations': 100 }";

    [Theory]
    [InlineData("readsPerOp", 0.5, "{ 'cause': 'Why.', 'min': 0.9, 'max': 1.1 }", 0, "readsPerOp: Why.")]
    [InlineData("readsPerOp", 0.5, "{ 'cause': 'Why.', 'min': 0.7, 'max': 0.9 }", 1, "now 1.000, outside its known")]
    [InlineData("readsPerOp", 2.0, "{ 'cause': 'Why.', 'min': 0.9, 'max': 1.1 }", 1, "which holds")]
    [InlineData("nothing", 0.5, "{ 'cause': 'Why.', 'min': 0.9, 'max': 1.1 }", 1, "no such metric")]
    [InlineData("readsPerOp", 0.5, "'Why.'", 0, "1 known to miss")]
    [InlineData("readsPerOp", 2.0, "'Why.'", 0, "1 held")]
    [InlineData("nothing", 0.5, "'Why.'", 0, "1 known to miss")]
    public void The_band_decides_the_outcome(string metric, double max, string miss, int exit, string remark)
    {
        using var shell = new Shell();
        string expect = $"'expect': {{ 'metric': '{metric}', 'max': {max}, 'knownMiss': {miss} }}";
        (int code, string text, _) = Shell.Run("validate", shell.Scenario($"{OneReadAnOperation}, {expect}"));

        Assert.Contains(remark, text);
        Assert.Equal(exit, code);
    }

    [Fact]
    public void Every_bundled_miss_has_a_band_of_a_tenth_either_way()
    {
        Expectation[] misses =
        [
            .. Bundle
                .Scenarios.Where(scenario => scenario.Text.Contains("knownMiss", StringComparison.Ordinal))
                .SelectMany(scenario => Study.Parse(scenario.Text).Scenario.Expect)
                .Where(expected => expected.KnownMiss is not null),
        ];

        // Rounding each end outwards to three digits widens a band by 2% at most.
        const double Widest = 1.1 / 0.9 * 1.02;
        Assert.NotEmpty(misses);
        Assert.All(misses, miss => Assert.InRange((miss.Band?.Max / miss.Band?.Min) ?? 0, 1, Widest));
    }

    [Fact]
    public void A_band_needs_both_its_ends()
    {
        const string Open = "'expect': { 'metric': 'writeAmp', 'max': 1, 'knownMiss': { 'cause': 'Why.', 'min': 2 } }";

        Assert.Contains("both ends", Assert.Throws<InputException>(() => Sim.Parse(Open)).Message);
    }
}
