namespace IndexSim.Commands;

/// <summary>One row of the comparison: some work, and how to measure it with a tool.</summary>
internal abstract record Work(string Name)
{
    /// <summary>Returns null if the tool cannot do it.</summary>
    public abstract Task<Usage?> Measure(Tool tool);

    public abstract string Describe(Usage usage);
}

/// <summary>A whole command, from start-up to output. A short one is repeated, and the median taken.</summary>
internal sealed record Command(string Name, string Arguments, int Repeats = 1) : Work(Name)
{
    public override async Task<Usage?> Measure(Tool tool)
    {
        List<Usage?> runs = [];
        for (int run = 0; run < Repeats; run++)
        {
            runs.Add(await tool.Run(Arguments.Split(' ')));
        }

        return runs.OrderBy(usage => usage?.Seconds).ElementAt(Repeats / 2);
    }

    public override string Describe(Usage usage) =>
        usage.Seconds < 1 ? $"{usage.Seconds:0.00} s" : $"{usage.Seconds:0.0} s, {usage.Mebibytes:N0} MiB";
}

/// <summary>
/// Simulated operations in a steady state. A short run is taken from a long one, which leaves out all that comes first.
/// </summary>
internal sealed record Rate(string Name, string File, string Engine, int Scale, long Operations) : Work(Name)
{
    private const long Few = 1_000_000;

    public override async Task<Usage?> Measure(Tool tool)
    {
        string scenario = Path.Combine(AppContext.BaseDirectory, File);
        Task<Usage?> Run(long operations) =>
            tool.Run(
                "run",
                scenario,
                "--set",
                $"engines.type={Engine}",
                "--set",
                $"run.operations={operations * Scale}"
            );
        return (await Run(Few), await Run(Few + Operations)) is ({ } few, { } many)
            ? many with
            {
                Seconds = many.Seconds - few.Seconds,
            }
            : null;
    }

    public override string Describe(Usage usage) => $"{Operations / usage.Seconds / 1e6:0.00}M a second";
}
