using IndexSim.Host;
using IndexSim.Studies.Running;

namespace IndexSim.Tests;

/// <summary>The estimate of the simulator's own memory covers what a case allocates, or the case is refused.</summary>
public class SimulatorMemoryTests
{
    private const string FewRows = "'data': { 'rows': 100 }, 'run': { 'warmup': 0, 'operations': 100 }";

    [Fact]
    public void Silts_tables_are_refused_by_name_before_they_are_made()
    {
        const string Body = FewRows + ", 'engines': { 'type': 'silt', 'logSlots': '1B', 'partitions': 64 }";

        Assert.Equal("engines.logSlots", Assert.Throws<InputException>(() => Sim.Parse(Body)).Problems[0].Path);
    }

    [Fact]
    public void A_setting_that_is_too_much_for_a_small_machine_is_named()
    {
        CaseSpec spec = Sim.Parse(FewRows + ", 'engines': { 'type': 'silt', 'logSlots': '10M' }").Cases[0].Spec;

        Assert.Contains("logSlots", Assert.Throws<InputException>(() => CaseSize.RequireRoom(spec, Size.GiB)).Message);
    }

    [Theory]
    [InlineData("'type': 'silt', 'logSlots': '1M'")]
    [InlineData("'type': 'bitcask', 'segmentSize': '1GiB'")]
    [InlineData("'type': 'btree-clustered', 'pageSize': '16MiB'")]
    [InlineData("'type': 'btree-cow', 'pageSize': '16MiB'")]
    public void A_setting_that_allocates_by_its_value_is_in_the_estimate(string engine) =>
        AssertWithinEstimate(Sim.Parse($"{FewRows}, 'engines': {{ {engine} }}"));

    [Theory]
    [InlineData("innodb")]
    [InlineData("myrocks")]
    public void A_schema_of_two_thousand_tables_runs_within_its_estimate(string engine) =>
        AssertWithinEstimate(Sim.Parse($"{Schema(2000)}, 'engines': '{engine}'"));

    [Fact]
    public void A_schema_past_the_limit_is_refused() =>
        Assert.Contains("most allowed is 2000", Assert.Throws<InputException>(() => Sim.Parse(Schema(2001))).Message);

    private static string Schema(int tables)
    {
        string Each(Func<int, string> item, int count) => string.Join(", ", Enumerable.Range(0, count).Select(item));
        string Table(int i) => $"{{ 'name': 't{i}', 'indexes': {{ 'name': 'i' }} }}";
        string Update(int i) =>
            $"{{ 'name': 'u{i}', 'statements': {{ 'do': 'update', 'table': 't{i * 10}', 'index': 'i' }} }}";
        return $$"""
            'data': { 'rows': 10 }, 'run': { 'warmup': 0, 'operations': 2000 }, 'host': { 'cache': '8MiB' },
            'workload': {
                'type': 'transactions', 'tables': [{{Each(Table, tables)}}], 'transactions': [{{Each(Update, 200)}}] }
            """;
    }

    // All that is allocated is more than is ever held at once, so this is the stricter test.
    private static void AssertWithinEstimate(Study study)
    {
        CaseSpec spec = Assert.Single(study.Cases).Spec;
        long before = GC.GetAllocatedBytesForCurrentThread();
        PhaseResult result = Assert.Single(Simulation.Run(spec, null, TestContext.Current.CancellationToken));
        long allocated = GC.GetAllocatedBytesForCurrentThread() - before;

        Assert.Equal(Status.Ok, result.Status);
        Assert.InRange(allocated, 0, CaseSize.Memory(spec));
    }
}
