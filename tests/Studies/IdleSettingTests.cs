using IndexSim.Studies.Results;

namespace IndexSim.Tests;

/// <summary>A key or a sweep that cannot affect a case gets a note, and an ordinary scenario gets none.</summary>
public class IdleSettingTests
{
    private const string Count = "'run': { 'mode': 'count' }";
    private const string Small = "'data': { 'rows': 500 }, 'run': { 'warmup': 0, 'operations': 500 }";
    private const string PinnedPool = "'engines': { 'type': 'innodb', 'options': { 'innodb_buffer_pool_size': '4G' } }";

    [Theory]
    [InlineData("'workload': { 'theta': 0.5 }", "workload.theta has no effect, because the distribution is uniform.")]
    [InlineData("'workload': { 'distribution': 'zipfian', 'hotRows': 0.1 }", "because the distribution is zipfian.")]
    [InlineData("'workload': { 'scanLength': 5 }", "because the mix has no scans.")]
    [InlineData("'workload': { 'mix': { 'insert': 1 }, 'distribution': 'zipfian' }", "an insert chooses no row.")]
    [InlineData("'workload': { 'type': 'sysbench-point-query', 'distribution': 'uniform', 'theta': 2 }", "theta")]
    [InlineData("'phases': [{ 'workload': { 'theta': 0.5 } }]", "phases.0.workload.theta has no effect")]
    [InlineData("'workload': { 'clients': 2 }, 'phases': [{ 'workload': { 'clients': 3 } }]", "every phase gives")]
    [InlineData("'run': { 'operations': 9 }, 'phases': [{ 'duration': '1s' }]", "run.operations has no effect")]
    [InlineData($"{Count}, 'workload': {{ 'rate': 100 }}", "workload.rate has no effect, because count mode")]
    [InlineData($"{Count}, 'workload': {{ 'clients': 4 }}", "workload.clients has no effect, because count mode")]
    [InlineData($"{Count}, 'host': {{ 'cores': 4 }}", "host.cores has no effect, because count mode")]
    [InlineData($"{Count}, 'devices': {{ 'type': 'hdd', 'rpm': 15000 }}", "rpm has no effect, because count mode")]
    [InlineData($"{Count}, 'engines': {{ 'type': 'rocksdb', 'l0Stop': 99 }}", "l0Stop has no effect on them.")]
    [InlineData("'devices': { 'type': 'hdd', 'stripeSize': '1MiB' }", "there is no array.")]
    [InlineData("'devices': { 'type': 'nvme-ssd', 'enduranceTbw': 600, 'dwpd': 3 }", "enduranceTbw gives")]
    [InlineData("'data': { 'valueSigma': 2 }", "data.valueSigma has no effect, because valueDistribution is fixed.")]
    [InlineData("'data': { 'compressesTo': 0.5 }", "no engine here compresses.")]
    [InlineData("'data': { 'compactAfterLoad': true }, 'engines': 'innodb'", "no engine here has runs to merge.")]
    [InlineData("'data': { 'secondaryIndexes': [{}] }, 'workload': 'linkbench'", "describes its own tables.")]
    [InlineData("'engines': 'raw', 'host': { 'cache': '1GiB' }", "host.cache has no effect, because raw has no cache")]
    [InlineData("'engines': { 'type': 'rocksdb', 'cacheShare': 0.9 }", "there is no host.memory")]
    [InlineData("'engines': { 'type': 'innodb', 'directIo': false }", "there is no OS cache without host.memory.")]
    [InlineData($"{PinnedPool}, 'host': {{ 'cache': '1GiB' }}", "host.cache sizes the cache.")]
    [InlineData($"{PinnedPool}, 'host': {{ 'memory': '64GiB' }}", "add --set engines.cacheSize=auto.")]
    [InlineData("'engines': { 'type': 'lsm-tiered', 'l0Trigger': 2 }", "l0Trigger has no effect on merges.")]
    [InlineData("'engines': { 'type': 'cassandra', 'fanout': 3 }", "fanout has no effect on merges.")]
    [InlineData("'engines': { 'type': 'lsm-leveled', 'compression': 'zstd' }", "and data.compressesTo is 1")]
    [InlineData("'engines': 'index-log', 'sweep': { 'engines.uniqueChecks': [false, true] }", "the index is btree.")]
    [InlineData("'sweep': { 'workload.theta': [0.5, 0.99] }", "because the distribution is uniform.")]
    public void Every_case_gets_a_note_that_survives_in_the_resolved_scenario(string scenario, string note)
    {
        Study study = Sim.Parse(scenario);
        Study resolved = Study.Parse(study.Resolved().ToJsonString());

        Assert.All(study.Cases, one => Assert.Contains(note, Assert.Single(Notes(one))));
        Assert.Equal(study.Cases.Select(one => one.Warnings), resolved.Cases.Select(one => one.Warnings));
    }

    [Theory]
    [InlineData("'workload': { 'distribution': 'latest', 'theta': 0.5 }")]
    [InlineData("'workload': { 'theta': 0.5 }, 'phases': [{}, { 'workload': { 'distribution': 'zipfian' } }]")]
    [InlineData("'workload': { 'rate': 100, 'clients': 1 }, 'run': { 'mode': 'count', 'duration': '1s' }")]
    [InlineData($"{Count}, 'devices': {{ 'type': 'nvme-ssd', 'randomWriteIops': '50k' }}")]
    [InlineData("'data': { 'compressesTo': 0.5 }, 'engines': ['innodb', 'tokudb']")]
    [InlineData($"{PinnedPool}, 'host': {{ 'memory': '6GiB' }}")]
    [InlineData("'sweep': { 'engines.lsm-leveled.fanout': [2, 4] }")]
    public void A_key_that_some_phase_or_engine_uses_gets_none(string scenario) =>
        Assert.Empty(Sim.Parse(scenario).Cases.SelectMany(Notes));

    [Theory]
    [InlineData("index-log", "compression=zstd uniqueChecks=true bloomBitsPerKey=3 memtableSize=1MiB hashOverhead=2")]
    [InlineData("lsm-tiered", "levels=3 dynamicLevels=false filePriority=oldest baseLevelSize=1MiB l0Trigger=2")]
    [InlineData("lsm-tiered", "maxCompactionSize=1MiB sizeRatio=1 runsPerLevel=2")]
    public void The_keys_of_an_engine_s_other_modes_are_each_named(string engine, string assignments) =>
        Assert.All(assignments.Split(' '), assignment =>
        {
            Case one = Sim.Parse($"'engines': '{engine}'", $"engines.{assignment}").Cases[0];
            Assert.Contains($"{assignment.Split('=')[0]} has no effect", Assert.Single(Notes(one)));
        });

    [Fact]
    public void A_sweep_of_memory_says_what_pins_the_cache_and_its_remedy_works()
    {
        const string Scenario = $"{PinnedPool}, 'sweep': {{ 'host.memory': ['6GiB', '64GiB'] }}";
        static long Cache(Case one) => one.Spec.Host.CacheFor(one.Spec.Engine, one.Spec.Data);

        Study freed = Sim.Parse(Scenario, "engines.cacheSize=auto");

        Assert.All(Sim.Parse(Scenario).Cases, one => Assert.Contains("fixes the cache at 4", Notes(one).Single()));
        Assert.True(Cache(freed.Cases[1]) > 10 * Cache(freed.Cases[0]));
        Assert.Empty(freed.Cases.SelectMany(Notes));
    }

    [Fact]
    public void Two_codecs_with_no_ratio_of_their_own_give_one_size_and_a_note_says_so()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            $"{Small}, 'engines': 'lsm-leveled', 'sweep': {{ 'engines.compression': ['lz4', 'zstd'] }}",
            "data.compressesTo=0.5"
        );

        Assert.Equal(results[0].Metric("databaseSize"), results[1].Metric("databaseSize"));
        Assert.All(results, result => Assert.Contains("has no ratio for", Assert.Single(Notes(result.Case))));
    }

    [Fact]
    public void An_engine_that_lacks_a_swept_key_is_told_once()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll($"{Small}, 'sweep': {{ 'engines.blockSize': [512, 1024] }}");

        Assert.All(results, result =>
            Assert.Equal(
                result.Case.Engine == "btree-clustered"
                    ? ["The sweep of engines.blockSize has no effect on btree-clustered, which has no such key."]
                    : [],
                result.Warnings.Where(IsAboutEffect)
            )
        );
    }

    [Fact]
    public void A_sweep_whose_values_all_give_the_same_figures_says_so_with_or_without_shards()
    {
        Study study = Sim.Parse(
            $"{Small}, 'engines': 'lsm-leveled', "
                + "'sweep': { 'engines.debtStop': ['1TB', '2TB'], 'data.keySize': [8, 16] }"
        );
        StudyResult Part(int index) => study.Run(new RunOptions { Shard = Shard.Parse($"{index}/2") });

        StudyResult whole = study.Run(new RunOptions());
        StudyResult merged = ShardMerger.Merge([("1", Part(1)), ("2", Part(2))]);

        Assert.All(whole.Results, result =>
            Assert.StartsWith("Every value of engines.debtStop gave", Assert.Single(result.Warnings, IsAboutEffect))
        );
        Assert.Equal(whole.ToJson().ToJsonString(), merged.ToJson().ToJsonString());
    }

    [Fact]
    public void No_bundled_example_gets_one()
    {
        // These copy a real machine's figures and codecs, whether or not the model needs them all.
        static bool IsComparison(BundledScenario scenario) => scenario.Text.Contains("\"expect\"");
        IEnumerable<string> notes =
            from scenario in Bundle.Scenarios
            where !IsComparison(scenario)
            from note in Study.Load(scenario.Name).Cases.SelectMany(Notes).Distinct()
            select $"{scenario.Name}: {note}";

        Assert.Empty(notes);
    }

    private static IEnumerable<string> Notes(Case one) => one.Warnings.Where(IsAboutEffect);

    private static bool IsAboutEffect(string note) => note.Contains("no effect") || note.Contains("codec");
}
