using System.Text.Json.Nodes;
using IndexSim.Core.Settings;
using IndexSim.Devices.Flash.Gc;
using IndexSim.Models;
using IndexSim.Models.IndexLog.Gc;

namespace IndexSim.Tests;

/// <summary>How a scenario chooses a policy, and what a policy of one's own may do.</summary>
public class PolicyTests
{
    private const string Overwrites =
        "'workload': { 'mix': { 'put': 1 } }, 'run': { 'mode': 'count', 'warmup': 20000, 'operations': 20000 }";
    private const string Log =
        "'data': { 'rows': 5000 }, 'engines': { 'type': 'index-log', 'index': 'hash', 'segmentSize': '8KiB' }, "
        + Overwrites;
    private const string Flash =
        "'data': { 'rows': 4000, 'valueSize': '4KiB' }, 'engines': 'raw', "
        + "'devices': { 'type': 'sata-ssd', 'capacity': '16MiB' }, "
        + Overwrites;

    [Theory]
    [InlineData(
        "'compaction': { 'type': 'universal', 'sizeRatio': 0.2 }",
        "'compaction': 'universal', 'sizeRatio': 0.2"
    )]
    [InlineData(
        "'compaction': { 'levels': 5, 'filePriority': { 'type': 'oldest' } }",
        "'levels': 5, 'filePriority': 'oldest'"
    )]
    [InlineData("'compaction': { 'type': 'Tiering' }", "'compaction': 'tiered'")]
    public void A_built_in_policy_may_be_an_object_or_have_its_keys_beside_the_engine(string nested, string flat)
    {
        static EngineSettings Engine(string keys) =>
            Sim.Parse($"'engines': {{ 'type': 'rocksdb', {keys} }}").Cases[0].Spec.Engine;

        Assert.Equal(Engine(flat), Engine(nested));
    }

    [Theory]
    [InlineData(
        "'compaction': { 'type': 'leveled', 'sizeRatio': 1 }",
        "compaction.sizeRatio: This does not apply to the compaction policy leveled. It is a key of universal."
    )]
    [InlineData("'compaction': { 'type': 'universal', 'sizeRate': 1 }", "Did you mean \"sizeRatio\"?")]
    [InlineData("'compaction': { 'type': 'universal', 'sizeRatio': 1 }, 'sizeRatio': 2", "given twice")]
    [InlineData("'cachePolicy': { 'type': 'lru', 'size': 1 }", "It has no keys of its own.")]
    [InlineData("'cachePolicy': { 'type': 'clok' }", "Did you mean \"clock\"?")]
    [InlineData("'cachePolicy': { 'type': ['lru'] }", "Cannot use a list.")]
    [InlineData("'cachePolicy': ['lru', 'clock']", "list them under \"sweep\"")]
    [InlineData(
        "'compaction': 'tiered', 'filePriority': { 'type': 'oldest' }",
        "does not apply, because the compaction policy is tiered"
    )]
    public void A_key_that_does_not_fit_its_policy_is_refused_with_the_reason(string keys, string message) =>
        Assert.Contains(
            message,
            Assert.Throws<InputException>(() => Sim.Parse($"'engines': {{ 'type': 'lsm-leveled', {keys} }}")).Message
        );

    [Theory]
    [InlineData("'compaction': { 'type': 'universal', 'sizeRatio': 0.2 }", "engines.sizeRatio=0.5")]
    [InlineData("'compaction': 'universal', 'sizeRatio': 0.2", "engines.compaction.sizeRatio=0.5")]
    public void The_command_line_wins_in_either_form(string keys, string assignment)
    {
        Study study = Sim.Parse($"'engines': {{ 'type': 'lsm-leveled', {keys} }}", assignment);

        Assert.Equal(0.5, ((LsmEngineSettings)study.Cases[0].Spec.Engine).Universal.SizeRatio);
    }

    [Theory]
    [InlineData("'engines.compaction': ['universal', 'leveled']")]
    [InlineData("'engines.compaction.sizeRatio': [0.1, 0.5]")]
    [InlineData("'engines.cachePolicy': [{ 'type': 'midpoint', 'oldPageShare': 0.5 }, 'lru']")]
    public void A_resolved_scenario_has_the_same_cases_after_a_sweep_over_a_policy(string sweep)
    {
        Study study = Sim.Parse(
            $"'engines': {{ 'type': 'lsm-leveled', 'compaction': {{ 'type': 'universal', 'sizeRatio': 0.2 }} }}, "
                + $"'sweep': {{ {sweep} }}"
        );
        Study again = Study.Parse(study.Resolved().ToJsonString());

        Assert.Equal(study.Cases.Select(one => one.Spec.Engine), again.Cases.Select(one => one.Spec.Engine));
        Assert.NotEqual(study.Cases[0].Spec.Engine, study.Cases[1].Spec.Engine);
        Assert.DoesNotContain(again.Cases.SelectMany(one => one.Warnings), warning => warning.Contains("no effect"));
    }

    [Fact]
    public void A_log_GC_policy_of_ones_own_gives_the_result_of_the_built_in_one_that_it_imitates()
    {
        JsonNode Metrics(string gc) => Run<OldestSegment>(Log, $"engines.gc={gc}").ToJson()["results"]![0]!["metrics"]!;

        Assert.True(JsonNode.DeepEquals(Metrics("fifo"), Metrics("oldest-segment")));
        Assert.False(JsonNode.DeepEquals(Metrics("greedy"), Metrics("oldest-segment")));
    }

    [Fact]
    public void A_flash_GC_policy_that_looks_at_fewer_blocks_copies_more()
    {
        double FlashAmp(string gc) => Run<Window>(Flash, $"devices.gc={gc}").Results[0].Metric("flashAmp");

        Sim.Near(FlashAmp("greedy"), FlashAmp("{ \"type\": \"window\", \"blocks\": 100000 }"), 0.02);
        Assert.True(FlashAmp("{ \"type\": \"window\", \"blocks\": 1 }") > 1.02 * FlashAmp("greedy"));
    }

    [Theory]
    [InlineData("false", "free no page")]
    [InlineData("true", "not sealed")]
    public void A_flash_GC_policy_that_makes_no_room_ends_its_case(string isOutOfRange, string message)
    {
        CaseResult result = Run<Fullest>(
            Flash,
            "workload.distribution=sequential",
            $"devices.gc={{ \"type\": \"fullest\", \"isOutOfRange\": {isOutOfRange} }}"
        ).Results[0];

        Assert.Equal(Status.Unsupported, result.Phase.Status);
        Assert.Contains(message, result.Warnings[^1]);
    }

    [Fact]
    public void A_name_is_unique_within_its_family()
    {
        var registry = new Registry();
        registry.Add<Window>("window", "");

        Assert.Contains("is taken", Assert.Throws<ArgumentException>(() => registry.Add<Window>("window", "")).Message);
        Assert.Contains(
            "[Component]",
            Assert.Throws<ArgumentException>(() => registry.Add<Fullest>("other", "")).Message
        );
    }

    private static StudyResult Run<TPolicy>(string scenario, params string[] overrides)
        where TPolicy : PolicySettings, new()
    {
        var registry = new Registry();
        registry.Add<TPolicy>(new TPolicy().Name, "For a test");
        return Study.Parse(Sim.Json(scenario), "test.json", overrides, registry).Run();
    }

    [Component("oldest-segment", "")]
    public sealed record OldestSegment : LogGcSettings
    {
        public override LogGcPolicy Create() => new Policy();

        private sealed class Policy : LogGcPolicy
        {
            private readonly List<ISealedSegment> _segments = [];

            public override void Add(ISealedSegment segment) => _segments.Add(segment);

            public override ISealedSegment Peek() => _segments.MinBy(segment => segment.SealOrder)!;

            public override ISealedSegment Take()
            {
                ISealedSegment oldest = Peek();
                _segments.Remove(oldest);
                return oldest;
            }
        }
    }

    /// <summary>Greedy among the oldest few blocks.</summary>
    [Component("window", "")]
    public sealed record Window : FlashGcSettings
    {
        [Setting("How many blocks are looked at.", Min = 1)]
        public int Blocks { get; init; } = 1;

        public override FlashGcPolicy Create() => new Policy(Blocks);

        private sealed class Policy(int window) : FlashGcPolicy
        {
            private readonly List<int> _oldestFirst = [];

            public override void Sealed(int block) => _oldestFirst.Add(block);

            public override int Victim(EraseBlocks blocks)
            {
                int best = _oldestFirst[0];
                foreach (int block in _oldestFirst.Take(window))
                {
                    best = blocks.LivePages(block) < blocks.LivePages(best) ? block : best;
                }

                _oldestFirst.Remove(best);
                return best;
            }
        }
    }

    [Component("fullest", "")]
    public sealed record Fullest : FlashGcSettings
    {
        [Setting("Whether it names a block that does not exist.")]
        public bool IsOutOfRange { get; init; }

        public override FlashGcPolicy Create() => new Policy(IsOutOfRange);

        private sealed class Policy(bool isOutOfRange) : FlashGcPolicy
        {
            private int _newest;

            public override void Sealed(int block) => _newest = block;

            public override int Victim(EraseBlocks blocks) => isOutOfRange ? blocks.Count : _newest;
        }
    }
}
