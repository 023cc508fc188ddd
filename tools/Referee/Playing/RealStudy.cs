using System.Data.Common;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Referee.Engines;
using IndexSim.Referee.Timing;
using IndexSim.Studies;
using IndexSim.Studies.Reading;

namespace IndexSim.Referee.Playing;

/// <summary>A study's results on real engines.</summary>
/// <param name="Result">The results, in IndexSim's own form.</param>
/// <param name="Versions">The engines that gave them.</param>
internal sealed record RealStudy(StudyResult Result, IReadOnlyList<string> Versions)
{
    public static RealStudy Play(Study study, CancellationToken cancellation, string? captureFolder = null)
    {
        List<CaseResult> results = [];
        SortedSet<string> versions = [];

        // Counts depend only on whether the device is a disk, so counted cases that agree in that are played once.
        Dictionary<(int Point, string Engine, string Device), IReadOnlyList<PhaseResult>> played = [];
        foreach (Case one in study.Cases)
        {
            var key = (
                one.Point,
                one.Engine,
                one.Spec.Mode == RunMode.Timed ? one.Device : $"{one.Spec.Device.IsRotational()}"
            );
            if (!played.TryGetValue(key, out IReadOnlyList<PhaseResult>? phases))
            {
                Named<EngineSettings> engine = study.Points[one.Point].Engines.First(named => named.Name == one.Engine);
                phases = PlayOrExplain(one.Spec, engine, versions, captureFolder, cancellation);
                played[key] = phases;
            }

            // The case's warnings are about the model.
            results.AddRange(phases.Select(phase => new CaseResult(one with { Warnings = [] }, phase)));
        }

        return new RealStudy(new StudyResult(study, results), [.. versions]);
    }

    private static IReadOnlyList<PhaseResult> PlayOrExplain(
        CaseSpec spec,
        Named<EngineSettings> engine,
        SortedSet<string> versions,
        string? captureFolder,
        CancellationToken cancellation
    )
    {
        DirectoryInfo folder = Directory.CreateTempSubdirectory("referee-");
        try
        {
            IRealPreset preset = PresetFor(engine);
            Node options = engine.Options ?? Node.EmptyObject(new Origin(engine.Name));
            if (spec.Phases.Any(phase => phase.Warmup is null))
            {
                throw RealCase.Unsupported(
                    "The referee has no automatic warm-up. Give each phase's warmup as a count."
                );
            }

            using SlowDevice? device = spec.Mode == RunMode.Timed ? new SlowDevice(spec) : null;
            var realCase = new RealCase(spec, options, folder.FullName, cancellation) { CaptureFolder = captureFolder };
            using RealEngine real = preset.Start(realCase);
            IReadOnlyList<PhaseResult> phases = device is null
                ? new Match(spec, real, cancellation).Play()
                : new TimedMatch(spec, real, device, cancellation) { CaptureFolder = captureFolder }.Play();
            device?.Switch(isOn: false);
            versions.Add(real.Version);
            return phases;
        }
        catch (Exception) when (cancellation.IsCancellationRequested)
        {
            // A terminal sends Ctrl-C to the server too, so a statement may fail before the referee sees the signal.
            throw new OperationCanceledException(cancellation);
        }
        catch (CaseStoppedException stop)
        {
            return Stopped(spec, stop.Status, stop.Message);
        }
        catch (DbException refusal)
        {
            return Stopped(spec, Status.Unsupported, $"The real engine refused a statement: {refusal.Message}");
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    private static PhaseResult[] Stopped(CaseSpec spec, Status status, string reason) =>
        [.. spec.Phases.Select(phase => new PhaseResult(phase.Name, status, [reason]))];

    private static IRealPreset PresetFor(Named<EngineSettings> engine)
    {
        IRealPreset preset = RealPresets.Find(engine.Type.Name)
            ?? throw RealCase.Unsupported(
                $"The referee has no real {engine.Type.Name}. It runs {string.Join(", ", RealPresets.Names)}."
            );
        string[] unfollowed =
        [
            .. Setting
                .Of(engine.Type.SettingsType)
                .Where(engine.Changes)
                .Select(setting => setting.Key)
                .Except(engine.KeysFromOptions)
                .Except(preset.FollowedKeys),
        ];
        return unfollowed.Length == 0
            ? preset
            : throw RealCase.Unsupported(
                $"The real engine knows nothing of the model's keys ({string.Join(", ", unfollowed)}). "
                    + "Write the engine's own names for them under \"options\"."
            );
    }
}
