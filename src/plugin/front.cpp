// The entry point in clang's front end. It passes pragmas and declarations down into C.
#include "directive/front/front.h"
#include "formats/loop_marks.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"

#include <deque>

using namespace clang;

namespace {

// The preprocessor and the consumer both use it, and either may go first.
using SharedFront = std::shared_ptr<Front>;

void watchTokens(Preprocessor &preprocessor, const SharedFront &front) {
    // Clang's own pragmas reach the parser as annotations, and OpenMP's words between two.
    preprocessor.setTokenWatcher([front, inOpenMP = false](const Token &next) mutable {
        if (next.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openmp_end))
            inOpenMP = next.is(tok::annot_pragma_openmp);
        else if (!inOpenMP && !next.isAnnotation())
            front_see_token(front.get(), next.getLocation().getRawEncoding(),
                            next.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do));
    });
}

class LoopPragma final : public PragmaHandler {
public:
    LoopPragma(SharedFront front, const PragmaName *name)
        : PragmaHandler(name->name), front(std::move(front)), name(name) {}

private:
    SharedFront front;
    const PragmaName *name;

    void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer, Token &token) override {
        AstLocation location = token.getLocation().getRawEncoding();
        std::deque<std::string> texts;
        SmallVector<PragmaToken> tokens;
        do {
            preprocessor.Lex(token);
            texts.push_back(token.is(tok::eod) ? "" : preprocessor.getSpelling(token));
            tokens.push_back({texts.back().c_str(), token.getLocation().getRawEncoding()});
        } while (token.isNot(tok::eod));
        front_read_pragma(front.get(), name, location, tokens.data());
        watchTokens(preprocessor, front);
    }
};

// Under -E clang prints a pragma that it does not know with its macros unexpanded, and drops their
// definitions. So this expands them, steps aside, and has clang meet the result as a _Pragma.
template <unsigned Index> class PrintedPragma final : public PragmaHandler {
public:
    PrintedPragma() : PragmaHandler(front_pragmas_with_macros[Index]) {}

private:
    void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer from, Token &token) override {
        if (!preprocessor.isPreprocessedOutput())
            return;
        std::string text = getName().str();
        for (preprocessor.Lex(token); token.isNot(tok::eod); preprocessor.Lex(token))
            text += (token.hasLeadingSpace() ? " " : "") + preprocessor.getSpelling(token);

        const tok::TokenKind kinds[] = {tok::identifier, tok::l_paren, tok::string_literal,
                                        tok::r_paren, tok::semi};
        auto again = std::make_unique<Token[]>(std::size(kinds));
        for (auto [index, kind] : llvm::enumerate(kinds)) {
            again[index].setKind(kind);
            again[index].setLocation(from.Loc);
        }
        again[0].setIdentifierInfo(preprocessor.getIdentifierInfo("_Pragma"));
        preprocessor.CreateString('"' + Lexer::Stringify(text) + '"', again[2], from.Loc, from.Loc);
        preprocessor.RemovePragmaHandler(this);
        preprocessor.EnterTokenStream(std::move(again), std::size(kinds), false, false);
        preprocessor.Lex(token); // the semicolon, which only shows that the pragma is done
        preprocessor.AddPragmaHandler(this);
    }
};

// With OpenMP off, clang keeps its pragmas to itself, so they are read ahead of its lexer.
struct AnyPragma final : PPCallbacks {
    Preprocessor &preprocessor;
    SharedFront front;
    AnyPragma(Preprocessor &preprocessor, SharedFront front)
        : preprocessor(preprocessor), front(std::move(front)) {}

    void PragmaDirective(SourceLocation location, PragmaIntroducerKind) override {
        auto *lexer = static_cast<Lexer *>(preprocessor.getCurrentLexer());
        if (lexer && front_notice_ignored_simd(front.get(), location.getRawEncoding(),
                                               lexer->getBufferLocation()))
            watchTokens(preprocessor, front);
    }
};

FrontOptions optionsOf(const CompilerInstance &compiler) {
    FrontOptions options = {};
    for (const std::string &argument : compiler.getFrontendOpts().LLVMArgs)
        front_note_option(&options, argument.c_str());
    return options;
}

class Consumer final : public ASTConsumer {
public:
    explicit Consumer(SharedFront front) : front(std::move(front)) {}

private:
    SharedFront front;

    void mark(Decl *decl) {
        ASTContext &context = decl->getASTContext();
        if (!context.getDiagnostics().hasUncompilableErrorOccurred())
            front_mark_loops(front.get(), reinterpret_cast<AstUnit *>(&context),
                             reinterpret_cast<AstDecl *>(decl));
    }

    bool HandleTopLevelDecl(DeclGroupRef group) override {
        for (Decl *decl : group)
            mark(decl);
        return true;
    }
    void HandleInlineFunctionDefinition(FunctionDecl *function) override { mark(function); }
    void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override { mark(variable); }
    // What comes from a precompiled header was marked when that was built.
    void HandleInterestingDecl(DeclGroupRef) override {}
};

void diagnose(void *diagnostics, AstLocation location, bool isError, const char *message) {
    auto &engine = *static_cast<DiagnosticsEngine *>(diagnostics);
    bool wereErrors = engine.getWarningsAsErrors();
    engine.setWarningsAsErrors(false);
    engine.Report(SourceLocation::getFromRawEncoding(location),
                  engine.getCustomDiagID(
                      isError ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning, "%0"))
        << message;
    engine.setWarningsAsErrors(wereErrors);
}

// It is not created under -E.
class Action final : public PluginASTAction {
    ActionType getActionType() override { return AddBeforeMainAction; }
    bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
        return true;
    }

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
        const LangOptions &language = compiler.getLangOpts();
        if (language.OpenMPIsTargetDevice || language.CUDAIsDevice || !compiler.hasPreprocessor())
            return std::make_unique<ASTConsumer>();

        FrontSettings settings = {compiler.getCodeGenOpts().OptimizationLevel > 0,
                                  language.OpenMP && !language.OpenMPSimd, optionsOf(compiler),
                                  &compiler.getDiagnostics(), diagnose};
        SharedFront front(front_new(&settings), front_free);
        Preprocessor &preprocessor = compiler.getPreprocessor();
        for (const char *name : front_pragmas_with_macros) {
            EmptyPragmaHandler namesake(name); // of the PrintedPragma, which has to make way
            preprocessor.RemovePragmaHandler(&namesake);
        }
        for (const PragmaName *name = front_pragmas; name->name; name++)
            preprocessor.AddPragmaHandler(name->space, new LoopPragma(front, name));
        if (!language.OpenMP && settings.options.has_report)
            preprocessor.addPPCallbacks(std::make_unique<AnyPragma>(preprocessor, front));
        return std::make_unique<Consumer>(front);
    }
};

// For the report, gives instructions their lines and columns, with no debug sections in the object.
// The option is on only while clang sets up its code generator, whose consumer comes before this
// one. Left on, it would also put source positions into the calls to OpenMP's run time.
class Locator final : public PluginASTAction {
    struct Restorer final : ASTConsumer {
        CodeGenOptions &options;
        explicit Restorer(CodeGenOptions &options) : options(options) {}
        void Initialize(ASTContext &) override {
            options.setDebugInfo(llvm::codegenoptions::NoDebugInfo);
        }
    };

    ActionType getActionType() override { return AddAfterMainAction; }
    bool ParseArgs(const CompilerInstance &compiler, const std::vector<std::string> &) override {
        FrontOptions options = optionsOf(compiler);
        return front_needs_locations(&options) &&
               compiler.getCodeGenOpts().getDebugInfo() == llvm::codegenoptions::NoDebugInfo;
    }

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
        compiler.getCodeGenOpts().setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
        compiler.getCodeGenOpts().DwarfDebugFlags = UNIT_LOCATED_FOR_WEFT;
        return std::make_unique<Restorer>(compiler.getCodeGenOpts());
    }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const FrontendPluginRegistry::Add<Locator> locator("weft-report", "Locations for Weft's report");

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): clang finds plugins no other way
const FrontendPluginRegistry::Add<Action> registration("weft", "Weft's loop directives");

// NOLINTBEGIN(bugprone-throwing-static-initialization)
const PragmaHandlerRegistry::Add<PrintedPragma<0>> printVector("weft-vector", "");
const PragmaHandlerRegistry::Add<PrintedPragma<1>> printSimd("weft-simd", "");
const PragmaHandlerRegistry::Add<PrintedPragma<2>> printLoopCount("weft-loop-count", "");
const PragmaHandlerRegistry::Add<PrintedPragma<3>> printBlockLoop("weft-block-loop", "");
// NOLINTEND(bugprone-throwing-static-initialization)

} // namespace
