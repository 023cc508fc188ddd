using IndexSim.Cli;
using IndexSim.Cli.Output;
using IndexSim.Referee.Commands;
using IndexSim.Referee.Engines;
using IndexSim.Referee.Timing;
using Spectre.Console.Cli;

namespace IndexSim.Referee;

/// <summary>The referee's command line.</summary>
internal static class RefereeApp
{
    public static int Run(string[] args, Terminal terminal, CancellationToken cancellation)
    {
        try
        {
            return RunHereOrInRig(args, terminal, cancellation);
        }
        catch (MissingProgramException missing)
        {
            terminal.Note(missing.Message);
            return ExitCode.BadInput;
        }
    }

    private static int RunHereOrInRig(string[] args, Terminal terminal, CancellationToken cancellation)
    {
        try
        {
            return App.Run("referee", AddCommands, args, terminal, cancellation);
        }
        catch (RigNeededException)
        {
            return Rig.RunInside(args, cancellation);
        }
    }

    private static void AddCommands(IConfigurator config)
    {
        config
            .AddCommand<RunCommand>("run")
            .WithDescription("Play a scenario on the real engine, and print a result in IndexSim's format.")
            .WithExample("run", "rocksdb11-fifo", "--format", "json");
        config
            .AddCommand<CompareCommand>("compare")
            .WithDescription("Show a scenario's simulated figures beside the real engine's.")
            .WithExample("compare", "rocksdb11-fifo");
        config
            .AddCommand<CaptureCommand>("capture")
            .WithDescription("Play a timed scenario, and gather the real engine's monitoring output as a user would.")
            .WithExample("capture", "shop.json", "--folder", "captures");
        config
            .AddCommand<TuneCommand>("tune")
            .WithDescription("Tune a scenario, and measure on the real engine what the proposed options gain.")
            .WithExample("tune", "benchmarks/Tuning/innodb-orders.json", "--minimise", "writeAmp");
        config
            .AddCommand<HuntCommand>("hunt")
            .WithDescription("Compare random scenarios, shrink the worst and save it as a validation case.")
            .WithExample("hunt", "--engine", "sqlite", "--seed", "7", "--count", "30");
        config
            .AddCommand<RecordCommand>("record")
            .WithDescription("Turn the scenarios that hunts have kept into the record behind every likely error.")
            .WithExample("record", "kept", "--output", "record.json");
        config
            .AddCommand<CalibrateCommand>("calibrate")
            .WithDescription("Measure this machine's processor with the real engines, and print its host.cpu.")
            .WithExample("calibrate");
    }
}
