using IndexSim.Studies.Options.Files;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Options;

/// <summary>Translates one real engine's options into the settings of the model under its preset.</summary>
internal interface IVocabulary
{
    /// <summary>Whether the engine runs under MySQL or MariaDB, and so may have a binary log.</summary>
    bool IsForMySql => false;

    /// <summary>How its options are changed, if its preset has any to tune.</summary>
    IOptionsFile? File => null;

    void Translate(EngineOptions options);

    /// <summary>The column families that have options of their own, each with all of its options.</summary>
    IEnumerable<(string Name, Node Options)> Families(Node options) => [];

    /// <summary>A preset names its vocabulary's class.</summary>
    static IVocabulary Named(string name) =>
        (IVocabulary)
            Activator.CreateInstance(Type.GetType($"{typeof(IVocabulary).Namespace}.{name}", throwOnError: true)!)!;
}
