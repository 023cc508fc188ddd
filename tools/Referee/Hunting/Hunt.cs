using System.Text.Json.Nodes;
using IndexSim.Cli.Output;
using IndexSim.Core;
using IndexSim.Referee.Engines;
using IndexSim.Referee.Timing;
using IndexSim.Studies;

namespace IndexSim.Referee.Hunting;

/// <summary>Looks for scenarios on which a model and its real engine disagree, and reports each as it ends.</summary>
internal sealed class Hunt(Terminal terminal, CancellationToken cancellation)
{
    // That is about once a minute. A shared machine's speed has been seen to halve within a quarter of an hour.
    private const int ScenariosForEachCalibration = 4;

    public bool IsTimed { get; init; }

    /// <summary>Finds out before a long hunt whether its cases can be saved.</summary>
    public static void MakeFolder(string folder)
    {
        try
        {
            Directory.CreateDirectory(folder);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw new InputException(new Origin(folder), $"Cannot make this folder. {error.Message}");
        }
    }

    /// <summary>A scenario that the real engine refuses is reported, and counts for nothing.</summary>
    public List<Trial> Draw(IRealPreset preset, long seed, int count, string? keepIn)
    {
        List<Trial> trials = [];
        Calibration? processor = null;
        for (int number = 1; number <= count; number++)
        {
            if (IsTimed && (number - 1) % ScenariosForEachCalibration == 0)
            {
                processor = Calibration.Measure(preset.Name, cancellation);
            }

            string name = $"{(IsTimed ? "timed" : "hunt")}-{preset.Name}-{seed}-{number}";
            var dice = new Dice(new RandomStream(seed, $"{preset.Name} {number}"));
            JsonObject scenario = processor is null
                ? preset.Draw(dice)
                : ((ITimedPreset)preset).Draw(new TimedDraw(dice, processor));
            scenario.Insert(0, "name", name);
            scenario.Insert(1, "seed", dice.Between(1, 1_000_000));
            if (TryPlay(scenario) is not { } trial)
            {
                continue;
            }

            trials.Add(trial);
            terminal.Note(trial.ToString());
            if (keepIn is not null)
            {
                Save(trial, keepIn);
            }
        }

        return trials;
    }

    public List<Trial> ScoreAgain(string folder)
    {
        string[] files = Directory.Exists(folder)
            ? Directory.GetFiles(folder, "*.json", SearchOption.AllDirectories)
            : [];
        if (files.Length == 0)
        {
            throw new InputException(new Origin(folder), "This is not a folder with .json files in it.");
        }

        List<Trial> trials = [];
        foreach (string file in files.OrderBy(file => file.Length).ThenBy(file => file, StringComparer.Ordinal))
        {
            trials.Add(Trial.Load(file, cancellation));
            terminal.Note(trials[^1].ToString());
        }

        return trials;
    }

    public void SaveShrunk(Trial worst, int tries, string folder)
    {
        Trial shrunk = Shrinker.Shrink(worst, tries, TryPlay);
        shrunk.Scenario["name"] = $"{worst.Name}-shrunk";
        terminal.Note($"{shrunk}. It is saved as {Save(shrunk, folder)}.");
    }

    private Trial? TryPlay(JsonObject scenario)
    {
        try
        {
            return Trial.Play(scenario, cancellation);
        }
        catch (Exception refusal) when (refusal is CaseStoppedException or InputException)
        {
            terminal.Note($"{scenario["name"]} did not run. {refusal.Message}");
            return null;
        }
    }

    private string Save(Trial trial, string folder)
    {
        string path = Path.Combine(folder, $"{trial.Name}.json");
        new Destination(terminal, path).Write(trial.ToCase());
        return path;
    }
}
