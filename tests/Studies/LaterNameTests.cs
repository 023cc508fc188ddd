using IndexSim.Models;
using IndexSim.Models.Lsm.Compacting;

namespace IndexSim.Tests;

/// <summary>A plug-in keeps working when a later release builds in something of the same name.</summary>
public class LaterNameTests
{
    [Theory]
    [InlineData("sqlite")]
    [InlineData("lmdb")]
    [InlineData("gdbm")]
    [InlineData("pgbench")]
    public void A_plug_in_takes_the_place_of_a_later_type_once(string name)
    {
        var registry = new Registry();

        registry.Add<RawSettings>(name, "Mine");

        Assert.Equal("Mine", Assert.Single(registry.Components, one => one.Name == name).Description);
        Assert.Throws<ArgumentException>(() => registry.Add<RawSettings>(name, "Another"));
    }

    [Fact]
    public void A_plug_in_takes_the_place_of_FIFO_compaction_once()
    {
        var registry = new Registry();
        registry.Add<OwnFifo>("fifo", "Mine");

        string scenario = Sim.Json("'engines': { 'type': 'lsm-leveled', 'compaction': 'fifo' }");
        EngineSettings engine = Study.Parse(scenario, registry: registry).Cases[0].Spec.Engine;

        Assert.IsType<OwnFifo>(((LsmEngineSettings)engine).CustomCompaction);
        Assert.Throws<ArgumentException>(() => registry.Add<OwnFifo>("fifo", "Another"));
    }

    [Component("fifo", "Mine")]
    private sealed record OwnFifo : CompactionSettings
    {
        public override CompactionPolicy Create(CompactionContext context) => throw new NotSupportedException();
    }
}
