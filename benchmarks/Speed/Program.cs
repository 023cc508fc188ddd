using BenchmarkDotNet.Columns;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains.InProcess.Emit;
using IndexSim.Speed;

// One call is an iteration, because each benchmark carries on from the state that its last call left.
Job job = Job
    .Default.WithToolchain(new InProcessEmitToolchain(TimeSpan.FromHours(1), logOutput: true))
    .WithClock(new CpuClock())
    .WithWarmupCount(2)
    .WithIterationCount(5)
    .RunOncePerIteration();
IConfig config = DefaultConfig
    .Instance.AddJob(job)
    .AddColumn(StatisticColumn.OperationsPerSecond)
    .WithArtifactsPath("artifacts/benchmarks");
BenchmarkSwitcher.FromAssembly(typeof(CpuClock).Assembly).Run(args, config);
