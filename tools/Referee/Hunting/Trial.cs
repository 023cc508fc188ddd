using System.Text.Json;
using System.Text.Json.Nodes;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Referee.Engines;
using IndexSim.Referee.Playing;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Accuracy;
using Figures = System.Collections.Generic.IReadOnlyDictionary<string, double>;

namespace IndexSim.Referee.Hunting;

/// <summary>A scenario of one case, with its last phase's figures on both sides.</summary>
internal sealed record Trial(JsonObject Scenario, string Version, Figures Real, Figures Simulated)
{
    private const string SourcePrefix = "Measured on ";

    private static readonly JsonSerializerOptions Indented = new() { WriteIndented = true, NewLine = "\n" };

    private static readonly Metric[] Counted =
    [
        Metric.ReadsPerOp,
        Metric.PageWritesPerOp,
        Metric.WriteAmp,
        Metric.WalAmp,
        Metric.SpaceAmp,
        Metric.DatabaseSize,
    ];

    public string Name => (string)Scenario["name"]!;

    public string Preset { get; init; } = "";

    /// <summary>What limited the simulated run, or null if it was only counted.</summary>
    public LimitKind? Limit { get; init; }

    /// <summary>What decided its median latency.</summary>
    public LimitKind? LimitOfMedian { get; init; }

    /// <summary>Those of the simulated figures.</summary>
    public Figures LikelyErrors { get; init; } = new Dictionary<string, double>();

    public bool HasArrivals { get; init; }

    public IEnumerable<Score> Scores => Limit is null ? Score.Counts : Score.Times.Where(CanJudge);

    /// <summary>The figure that is furthest off, for its tolerance.</summary>
    public Score WorstFigure => Scores.MaxBy(Miss)!;

    public double WorstError => Scores.Select(Miss).DefaultIfEmpty().Max();

    /// <exception cref="Core.CaseStoppedException">The real engine cannot run the scenario.</exception>
    public static Trial Play(JsonObject scenario, CancellationToken cancellation)
    {
        Study study = Study.Parse(scenario.ToJsonString(), (string)scenario["name"]!);
        RealStudy real = RealStudy.Play(study, cancellation);
        CaseResult last = real.Result.Results[^1];
        return last.IsFinished
            ? Simulate(study, scenario, real.Versions[0], last.Phase.Metrics, cancellation)
            : throw RealCase.Unsupported(last.Warnings[^1]);
    }

    /// <summary>Simulates a saved case again, and takes the real figures from its expectations.</summary>
    public static Trial Load(string path, CancellationToken cancellation)
    {
        Study study = Study.Load(path);
        string source = study.Scenario.Header.Source ?? "";
        if (!source.StartsWith(SourcePrefix, StringComparison.Ordinal) || study.Cases.Count > 1)
        {
            throw new InputException(new Origin(path), "This is not a case that a hunt saved.");
        }

        Dictionary<string, double> real = [];
        foreach (Expectation expected in study.Scenario.Expect.Where(expected => expected.Value is not null))
        {
            real[expected.Metric!] = expected.Value!.Value;
        }

        var scenario = new JsonObject { ["name"] = study.Title };
        return Simulate(study, scenario, source[SourcePrefix.Length..], real, cancellation);
    }

    public double? Error(Score figure) => Scores.Contains(figure) ? figure.Error(Simulated, Real) : null;

    /// <summary>The kind of limit under which a figure goes into the track record, if it has kinds.</summary>
    public LimitKind? LimitOf(Score figure)
    {
        if (figure.Headline == Metric.CpuPerOp)
        {
            return null;
        }

        return figure.Headline == Metric.LatencyP50 ? LimitOfMedian : Limit;
    }

    /// <summary>Whether the real figure lies within the likely error that the result stated.</summary>
    public bool IsWithinLikelyError(Score figure) => figure.Gap(Simulated, Real) <= figure.Headline.In(LikelyErrors);

    /// <summary>The scenario as a validation case, which expects the real figures.</summary>
    public string ToCase()
    {
        IEnumerable<(Metric Metric, double Tolerance)> expected = Limit is null
            ? Counted.Select(metric => (metric, Score.CountTolerance))
            : Scores.Select(score => (score.Headline, score.Tolerance));
        var saved = (JsonObject)Scenario.DeepClone();
        saved.Insert(saved.IndexOf("name") + 1, "source", SourcePrefix + Version);
        saved["expect"] = new JsonArray([
            .. from one in expected
            where one.Metric.In(Real) is not null
            select new JsonObject
            {
                ["metric"] = one.Metric.Name,
                ["value"] = Math.Round(Real[one.Metric.Name], Limit is null ? 5 : 9),
                ["within"] = $"{one.Tolerance:0%}",
            },
        ]);
        return saved.ToJsonString(Indented) + "\n";
    }

    /// <summary>One line with each figure's error.</summary>
    public override string ToString()
    {
        IEnumerable<string> errors =
            from figure in Scores
            where Error(figure) is not null
            select $"{figure.Name} {Figure.Error(Error(figure))}";
        return $"{Name}: {string.Join(", ", errors.DefaultIfEmpty("no figure can be judged"))}";
    }

    private static Trial Simulate(
        Study study,
        JsonObject scenario,
        string version,
        Figures real,
        CancellationToken cancellation
    )
    {
        CaseResult result = study.Run(cancellation: cancellation).Results[^1];
        PhaseResult phase = result.Phase;
        return new Trial(scenario, version, real, phase.Metrics)
        {
            Preset = study.Scenario.Engines[0].Type.Name,
            Limit = LimitKinds.Of(phase),
            LimitOfMedian = LimitKinds.Of(phase, Metric.LatencyP50),
            LikelyErrors = phase.LikelyErrors,
            HasArrivals = result.Case.Spec.Phases[^1].Workload.Rate is not null,
        };
    }

    private bool CanJudge(Score figure)
    {
        // The referee's clients share the engine's cores, so a run that is bound by those is judged by CPU time alone.
        if ((figure.Headline == Metric.CpuPerOp) != (Limit == LimitKind.Cpu))
        {
            return false;
        }

        // With arrivals the throughput is given. A client also sleeps until each arrival, and waking it takes longer
        // than an operation that finds its data in the cache.
        bool showsWaking = Limit == LimitKind.Cpu || LimitOf(figure) == LimitKind.Cpu;
        return !HasArrivals || (figure.Headline != Metric.Throughput && !showsWaking);
    }

    private double Miss(Score figure) => Math.Abs(Error(figure) ?? 0) / figure.Tolerance;
}
